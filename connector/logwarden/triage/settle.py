"""Brings alerts and incidents up to date with the findings."""

from msgspec.structs import replace

from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.records import Detector
from logwarden.state.alerts import AlertStore
from logwarden.state.cases import CaseStore
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore, Span
from logwarden.state.outbox import Outbox
from logwarden.triage.alerts import MAX_EVIDENCE, alert_id, build_alert, cleared, period_of
from logwarden.triage.decisions import SCORING_DETECTORS
from logwarden.triage.incidents import file_alert
from logwarden.triage.windows import evaluate_windows


class Triage:
    def __init__(self, database: Database, engine: SigmaEngine) -> None:
        self._database = database
        self._engine = engine
        self._findings = FindingStore(database)
        self._alerts = AlertStore(database)
        self._cases = CaseStore(database)
        self._outbox = Outbox(database)
        rule_set = engine.rule_set
        self._rules = {id: rule.detector for id, rule in rule_set.rules.items()} | SCORING_DETECTORS
        self.alerting = self._rules | {
            id: correlation.detector
            for id, correlation in rule_set.correlations.items()
            if id not in rule_set.silent
        }

    def settle(self) -> None:
        with self._database.transaction():
            for detector in filter(None, map(self._rules.get, self._findings.touched_detectors())):
                for span in self._findings.take_touched(detector.id):
                    self._rebuild(detector, [span])
            for rule_id, correlation in self._engine.rule_set.correlations.items():
                for span in self._findings.take_touched(rule_id):
                    bursts = evaluate_windows(correlation, span, self._findings, self._engine)
                    if rule_id in self.alerting:
                        self._rebuild(correlation.detector, bursts, len(correlation.steps))

    def _rebuild(self, detector: Detector, spans: list[Span], steps: int = 1) -> None:
        periods = {
            period
            for span in spans
            for period in self._findings.periods(span, period_of(span.entity))
        }
        for period in sorted(periods):
            self._rebuild_alert(detector, period, steps)

    def _rebuild_alert(self, detector: Detector, period: Span, steps: int) -> None:
        previous = self._alerts.get(alert_id(period))
        if tallies := self._findings.tallies(period):
            evidence = self._findings.best_evidence(period, steps, MAX_EVIDENCE)
            ruling = self._cases.ruling(evidence[0].case_id)
            alert = build_alert(detector, period, tallies, evidence, ruling)
        elif previous:
            rulings = map(self._cases.ruling, self._findings.cases_in(period))
            alert = cleared(previous, next(filter(None, rulings), None))
        else:
            return
        incident_id = previous.incident_id if previous else ""
        file_alert(replace(alert, incident_id=incident_id), self._alerts, self._outbox)
