"""Judges the sessions that have gone quiet. One that goes on later is judged again, whole."""

from collections.abc import Iterator
from itertools import chain

from logwarden.detect.trained import TrainedModel
from logwarden.failures import failure_of, in_parts
from logwarden.models.sessions import MAX_EVENTS
from logwarden.normalize.clock import END_OF_TIME
from logwarden.records import SECOND, Finding
from logwarden.state.dead_letters import DeadLetters
from logwarden.state.findings import FindingStore, Span

_AT_A_TIME = 32

type _Session = tuple[Span, list[Finding]]


def judge_quiet_sessions(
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
    """Within one millisecond, as they were read."""
    events = store.latest(span, MAX_EVENTS)
    return sorted(events, key=lambda each: (each.time, each.weight))
