"""Brings alerts and incidents up to date with the findings."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from logwarden.detect.other_tools import as_reported
from logwarden.detect.sigma.correlation import Correlation
from logwarden.errors import LogwardenError
from logwarden.failures import failure_of, in_parts
from logwarden.models.base import SessionModel
from logwarden.records import SECOND, Detector, Finding
from logwarden.state.alerts import AlertStore
from logwarden.state.cases import CaseStore
from logwarden.state.closures import ClosureStore
from logwarden.state.database import Database
from logwarden.state.dead_letters import DeadLetters
from logwarden.state.findings import Cut, FindingStore, Share, Span
from logwarden.triage.alerts import MAX_EVIDENCE, alert_id, build_alert, cleared, period_of
from logwarden.triage.incidents import Correlator
from logwarden.triage.policy import Policy
from logwarden.triage.sessions import judge_quiet_sessions
from logwarden.triage.windows import evaluate_windows


class Triage:
    def __init__(self, database: Database, policy: Policy, dead_letters: DeadLetters) -> None:
        self._database = database
        self._policy = policy
        self._dead_letters = dead_letters
        self._findings = FindingStore(database)
        self._alerts = AlertStore(database)
        self._cases = CaseStore(database)
        self._closures = ClosureStore(database)
        self._correlator = Correlator(database, policy.link_model, dead_letters)

    def settle(self, read_until: int) -> None:
        """`read_until` is the time before which no more events are expected."""
        alerting, correlations = self._policy.alerting, self._policy.rule_set.correlations
        by_session = [each for each in self._policy.models if isinstance(each.model, SessionModel)]
        waiting = correlations.keys() | {each.detector.id for each in by_session}
        with self._database.transaction():
            self._correlator.follow_new_logins()
            for model in by_session:
                idle = model.sessions.idle_seconds * SECOND
                quiet = judge_quiet_sessions(model, read_until, self._findings, self._dead_letters)
                for span in quiet:
                    self._isolated(span, partial(self._rebuild, model.detector, [span], 1, idle))
            for rule_id in self._findings.touched_detectors():
                if rule_id in alerting and rule_id not in waiting:
                    for span in self._findings.take_touched(rule_id):
                        self._isolated(span, partial(self._rebuild, alerting[rule_id], [span]))
            for rule_id, correlation in correlations.items():
                for span in self._findings.take_touched(rule_id):
                    self._isolated(span, partial(self._correlate, correlation, span))
            self._correlator.regroup()

    def _isolated(self, span: Span, work: Callable[[], None]) -> None:
        """If the work fails, the span's findings are put back in parts, less those at fault."""

        def retry(findings: list[Finding]) -> None:
            with self._database.savepoint():
                self._findings.add(findings)
                work()

        def give_up(finding: Finding, error: Exception) -> None:
            self._dead_letters.add([failure_of(finding.ref, "correlation", error)])

        try:
            with self._database.savepoint():
                work()
        except LogwardenError:
            raise
        except Exception:
            if findings := self._findings.take_out(span):
                list(in_parts(findings, retry, give_up))

    def _correlate(self, correlation: Correlation, span: Span) -> None:
        bursts = evaluate_windows(correlation, span, self._findings, self._policy.sigma)
        if correlation.detector.id in self._policy.alerting:
            steps = correlation.distinct_steps
            self._rebuild(correlation.detector, bursts, steps, correlation.timespan)

    def _rebuild(
        self, detector: Detector, spans: list[Span], steps: int = 1, window: int = 0
    ) -> None:
        periods = {
            period
            for span in spans
            for period in self._findings.periods(span, period_of(span.entity))
        }
        for period in sorted(periods):
            share, reported = Share(period), as_reported(detector, period.entity)
            # What an analyst has closed stays as it was, and all else is a new alert.
            while cut := self._closures.cut_of(alert_id(share)):
                cut = Cut(max(cut.until, share.after.until + 1), cut.built)
                self._rebuild_alert(reported, share._replace(within=cut), steps, window)
                share = share._replace(after=cut)
            self._rebuild_alert(reported, share, steps, window)

    def _rebuild_alert(self, detector: Detector, share: Share, steps: int, window: int) -> None:
        previous = self._alerts.get(alert_id(share))
        if tallies := self._findings.tallies(share):
            evidence = self._findings.best_evidence(share, steps, MAX_EVIDENCE)
            ruling = self._cases.ruling(evidence[0].case_id)
            traces = self._findings.linking_traces(share)
            alert = build_alert(detector, share, tallies, evidence, traces, ruling)
        elif previous:
            rulings = map(self._cases.ruling, self._findings.cases_in(share.period))
            alert = cleared(previous, next(filter(None, rulings), None))
        else:
            return
        incident_id = previous.incident_id if previous else ""
        self._correlator.file(replace(alert, incident_id=incident_id, window=window))
