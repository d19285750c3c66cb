"""Brings alerts and incidents up to date with the findings."""

from msgspec.structs import replace

from logwarden.models.base import SessionModel
from logwarden.records import Detector
from logwarden.state.alerts import AlertStore
from logwarden.state.cases import CaseStore
from logwarden.state.closures import ClosureStore
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore, Span
from logwarden.triage.alerts import MAX_EVIDENCE, alert_id, build_alert, cleared, period_of
from logwarden.triage.incidents import Correlator
from logwarden.triage.policy import Policy
from logwarden.triage.sessions import judge_quiet_sessions
from logwarden.triage.windows import evaluate_windows


class Triage:
    def __init__(self, database: Database, policy: Policy) -> None:
        self._database = database
        self._policy = policy
        self._findings = FindingStore(database)
        self._alerts = AlertStore(database)
        self._cases = CaseStore(database)
        self._closures = ClosureStore(database)
        self._correlator = Correlator(database, policy.link_model)

    def settle(self, read_until: int) -> None:
        """`read_until` is the time before which no more events are expected."""
        alerting, correlations = self._policy.alerting, self._policy.rule_set.correlations
        by_session = [each for each in self._policy.models if isinstance(each.model, SessionModel)]
        waiting = correlations.keys() | {each.detector.id for each in by_session}
        with self._database.transaction():
            self._correlator.follow_new_logins()
            for model in by_session:
                for span in judge_quiet_sessions(model, read_until, self._findings):
                    self._rebuild(model.detector, [span])
            for rule_id in self._findings.touched_detectors():
                if rule_id in alerting and rule_id not in waiting:
                    for span in self._findings.take_touched(rule_id):
                        self._rebuild(alerting[rule_id], [span])
            for rule_id, correlation in correlations.items():
                for span in self._findings.take_touched(rule_id):
                    bursts = evaluate_windows(correlation, span, self._findings, self._policy.sigma)
                    if rule_id in alerting:
                        self._rebuild(correlation.detector, bursts, correlation.distinct_steps)

    def _rebuild(self, detector: Detector, spans: list[Span], steps: int = 1) -> None:
        periods = {
            period
            for span in spans
            for period in self._findings.periods(span, period_of(span.entity))
        }
        for period in sorted(periods):
            # What an analyst has closed stays as it was, and what follows is a new alert.
            while (cut := self._closures.cut_of(alert_id(period))) and cut < period.last:
                self._rebuild_alert(detector, period._replace(last=cut), steps)
                period = period._replace(first=cut + 1)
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
        self._correlator.file(replace(alert, incident_id=incident_id))
