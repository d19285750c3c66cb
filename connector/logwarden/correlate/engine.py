"""Brings alerts and incidents up to date with the findings, evaluating windows and sessions."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from msgspec.structs import replace

from logwarden.core.clock import END_OF_TIME
from logwarden.core.errors import LogwardenError
from logwarden.core.failures import failure_of, in_parts
from logwarden.core.model_card import MAX_EVENTS
from logwarden.core.records import SECOND, DetectorInfo, Finding
from logwarden.correlate.alerts import MAX_EVIDENCE, alert_id, build_alert, cleared, period_of
from logwarden.correlate.grouping import IncidentGrouper
from logwarden.correlate.policy import Policy
from logwarden.detect.entities import is_a_rare_destination, is_a_shared_address
from logwarden.detect.other_tools import as_reported
from logwarden.detect.sigma.rules import Correlation
from logwarden.detect.sigma.windows import completions
from logwarden.detect.trained import TrainedModel
from logwarden.research.models.base import SessionModel
from logwarden.store.alerts import AlertStore, ClosureStore
from logwarden.store.baseline import SightingStore
from logwarden.store.database import Database
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.findings import Cut, FindingStore, Scope, Span
from logwarden.store.llm import KindStore

_AT_A_TIME = 32
_MOST_REREAD = 2000
"""Findings before a change, for a rule with a long window. A flood would cost its square."""

type _Session = tuple[Span, list[Finding]]


class AlertBuilder:
    def __init__(self, database: Database, policy: Policy, dead_letters: DeadLetters) -> None:
        self._database = database
        self._policy = policy
        self._dead_letters = dead_letters
        self._findings = FindingStore(database)
        self._alerts = AlertStore(database)
        self._kinds = KindStore(database)
        self._sightings = SightingStore(database)
        self._closures = ClosureStore(database)
        self._grouper = IncidentGrouper(database, policy.link_model, dead_letters)

    def correlate(self, read_until: int) -> None:
        """`read_until` is the time before which no more events are expected."""
        alerting, correlations = self._policy.alerting, self._policy.rule_set.correlations
        by_session = [each for each in self._policy.models if isinstance(each.model, SessionModel)]
        waiting = correlations.keys() | {each.detector.id for each in by_session}
        with self._database.transaction():
            self._grouper.follow_new_logins()
            for model in by_session:
                idle = model.sessions.idle_seconds * SECOND
                quiet = _judge_quiet_sessions(model, read_until, self._findings, self._dead_letters)
                for span in quiet:
                    self._isolated(span, partial(self._rebuild, model.detector, [span], 1, idle))
            for rule_id in self._findings.touched_detectors():
                if rule_id in alerting and rule_id not in waiting:
                    for span in self._findings.take_touched(rule_id):
                        self._isolated(span, partial(self._rebuild, alerting[rule_id], [span]))
            for rule_id, correlation in correlations.items():
                least, reach = correlation.least_events, correlation.reach
                for span in self._findings.take_touched(rule_id, least, reach):
                    self._isolated(span, partial(self._correlate, correlation, span))
            self._grouper.regroup()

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
        bursts = self._evaluate_windows(correlation, span)
        if correlation.detector.id in self._policy.alerting:
            steps = correlation.distinct_steps
            self._rebuild(correlation.detector, bursts, steps, correlation.timespan)

    def _evaluate_windows(self, rule: Correlation, changed: Span) -> list[Span]:
        """Looks at each window that the change can reach. Returns the spans that satisfy it."""
        store, first = self._findings, changed.first - rule.reach
        if rule.slowly or rule.kind == "regularity":
            before = changed._replace(first=first, last=changed.first - 1)
            first = store.start_of_latest(before, _MOST_REREAD)
        nearby = changed._replace(first=first, last=changed.last + rule.reach)
        bursts: list[tuple[Span, int]] = []
        passed_on: list[Finding] = []
        for completion, timespan in completions(rule, store.within(nearby)):
            if completion.time < changed.first:
                continue  # only part of its window was read, and nothing in that window changed
            if self._is_usual_here(rule, completion, timespan):
                continue
            window = changed._replace(first=completion.time - timespan, last=completion.time)
            raised = completion.time
            while bursts and window.first <= bursts[-1][0].last:
                burst, raised = bursts.pop()
                window = window._replace(first=min(burst.first, window.first))
            bursts.append((window, raised))
            passed_on += self._policy.sigma.passed_on(completion)
        for burst, raised in bursts:
            store.fire(burst, raised)
        if passed_on:
            store.add(passed_on)
        return [burst for burst, _ in bursts]

    def _is_usual_here(self, rule: Correlation, completion: Finding, timespan: int) -> bool:
        if rule.spares_shared_addresses and timespan > rule.timespan:
            return is_a_shared_address(completion, self._sightings)
        return rule.rare_destination and not is_a_rare_destination(completion, self._sightings)

    def _rebuild(
        self, detector: DetectorInfo, spans: list[Span], steps: int = 1, window: int = 0
    ) -> None:
        periods = {
            period
            for span in spans
            for period in self._findings.periods(span, period_of(span.entity))
        }
        for period in sorted(periods):
            scope, reported = Scope(period), as_reported(detector, period.entity)
            # What an analyst has closed stays as it was, and all else is a new alert.
            while closed := self._closures.cut_of(alert_id(scope)):
                cut, count = closed
                until = (count and self._findings.time_of(scope, count)) or cut.until
                within = Cut(max(min(until, cut.until), scope.after.until), cut.built)
                self._rebuild_alert(reported, scope._replace(within=within), steps, window)
                scope = Scope(period, within, id_time=max(cut.until, scope.id_time) + 1)
            self._rebuild_alert(reported, scope, steps, window)

    def _rebuild_alert(self, detector: DetectorInfo, scope: Scope, steps: int, window: int) -> None:
        previous = self._alerts.get(alert_id(scope))
        if groups := self._findings.groups(scope):
            evidence = self._findings.best_evidence(scope, steps, MAX_EVIDENCE)
            llm_verdict = self._kinds.llm_verdict(evidence[0].kind_id)
            traces = self._findings.linking_traces(scope)
            alert = build_alert(detector, scope, groups, evidence, traces, llm_verdict)
        elif previous:
            llm_verdicts = map(self._kinds.llm_verdict, self._findings.kinds_in(scope.period))
            alert = cleared(previous, next(filter(None, llm_verdicts), None))
        else:
            return
        incident_id = previous.incident_id if previous else ""
        self._grouper.file(replace(alert, incident_id=incident_id, window=window))


def _judge_quiet_sessions(
    trained: TrainedModel, read_until: int, store: FindingStore, dead_letters: DeadLetters
) -> Iterator[Span]:
    """Yields the sessions whose alerts may have changed."""
    if not trained.waits_for_sessions:
        yield from store.take_touched(trained.detector.id)
        return

    def judge(sessions: list[_Session]) -> list[tuple[_Session, tuple[float, Finding, str] | None]]:
        verdicts = trained.judge_sessions([events for _, events in sessions])
        return list(zip(sessions, verdicts, strict=True))

    def give_up(session: _Session, error: Exception) -> None:
        dead_letters.add(failure_of(each.ref, "correlation", error) for each in session[1])

    quiet_since = read_until - trained.sessions.idle_seconds * SECOND
    while changed := store.take_quiet(trained.detector.id, quiet_since, _AT_A_TIME):
        spans = (span._replace(first=0, last=END_OF_TIME) for span in changed)
        sessions = {span: events for span in spans if (events := _in_order(store, span))}
        if not sessions:
            continue
        for (span, events), verdict in chain(*in_parts(list(sessions.items()), judge, give_up)):
            if verdict:
                store.fire_session(span, *verdict)
                yield span
            elif any(event.fired_at is not None for event in events):
                store.withdraw(span)
                yield span


def _in_order(store: FindingStore, span: Span) -> list[Finding]:
    """A session's events by time, and within a millisecond in the order of reading."""
    events = store.latest(span, MAX_EVENTS)
    return sorted(events, key=lambda each: (each.time, each.weight))
