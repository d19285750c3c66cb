"""Hosts that log far more than usual, or that stop logging."""

from collections import defaultdict
from collections.abc import Iterator

from logwarden.detect.findings import MAX_NAME
from logwarden.normalize.clock import now
from logwarden.records import DAY, HOUR, MINUTE, Activity, Event
from logwarden.state.activity import ActivityStore, sample_of
from logwarden.state.database import Database

PERIOD = 10 * MINUTE
HISTORY = 7 * DAY

SPIKE_FACTOR = 5
"""Times the busiest period of the host's history."""
SPIKE_FLOOR = 200
SILENCE = HOUR
STEADY_SHARE = 0.95
"""A silence counts only for a host that logged in this share of the day before."""


class RateWatch:
    def __init__(self, database: Database, learning_period: int) -> None:
        self._activity = ActivityStore(database)
        self._learning_period = learning_period
        self._checked_until = 0

    def spikes(self, events: list[Event]) -> Iterator[tuple[Event, str]]:
        """The last event so far of each period that has become a spike."""
        for activity, last in activity_of(events):
            host, start, count = activity.host, activity.start, self._activity.add(activity)
            if count < SPIKE_FLOOR:
                continue
            # The last half hour is left out, so that a spike does not become its own history.
            first, busiest = self._activity.history(host, start - HISTORY, start - 3 * PERIOD)
            is_learned = first is not None and start - first >= min(self._learning_period, DAY * 6)
            if is_learned and count >= SPIKE_FACTOR * busiest:
                yield last, f"{host} logged over {SPIKE_FACTOR} times its earlier peak rate"

    def silences(self, events: list[Event]) -> Iterator[Event]:
        """Time is what the other hosts say it is. An event from the future does not move it."""
        present = now()
        times = [event.time for event in events if event.time <= present]
        if not times:
            return
        until = max(times) // PERIOD * PERIOD - SILENCE - PERIOD
        since = self._checked_until or min(times) - SILENCE - 2 * PERIOD
        self._checked_until = until
        if until > since:
            steady = STEADY_SHARE * DAY / PERIOD
            for host, last in self._activity.last_before_gaps(since, until, SILENCE, steady):
                text = f"{host} logged steadily for a day, and then nothing for an hour"
                fields = {"host.name": host, "message": text}
                yield Event(f"silence/{host}/{last}", last + PERIOD, text, fields, text)
            self._activity.forget(before=since - HISTORY)


def activity_of(events: list[Event]) -> Iterator[tuple[Activity, Event]]:
    """In order of time, each with its last event."""
    groups: dict[tuple[int, str], list[Event]] = defaultdict(list)
    for event in events:
        if "host.name" in event.fields:
            groups[event.time // PERIOD, event.fields["host.name"][:MAX_NAME]].append(event)
    for (period, host), group in sorted(groups.items()):
        yield Activity(host, period * PERIOD, sample_of([it.ref for it in group])), group[-1]
