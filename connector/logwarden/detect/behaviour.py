"""Weak signals of unusual behaviour, put on events as `logwarden.signals` for rules to add up."""

import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from logwarden.core.clock import END_OF_TIME, as_datetime, now
from logwarden.core.places import COUNTRY, NETWORK, network_of
from logwarden.core.records import DAY, HOUR, MINUTE, Activity, Event, Template
from logwarden.detect.findings import MAX_NAME, add_signal, host_of, is_login
from logwarden.store.baseline import ActivityStore, Sighting, SightingStore, sample_of
from logwarden.store.database import Database

MAX_KINDS = 30_000
MEMORY_SECONDS = 600
"""After this a kind is reported again, which tells the state that it is still in use."""

PERIOD = 10 * MINUTE
HISTORY = 7 * DAY

SPIKE_FACTOR = 5
"""Times the busiest period of the host's history."""
SPIKE_FLOOR = 200
SILENCE = HOUR
STEADY_SHARE = 0.95
"""A silence counts only for a host that logged in this share of the day before."""

_PART_OF_DAY = 4
_SHARED_BY = 2
"""With this many other accounts in it, a network is a local provider's or a VPN's."""

_SAYS = {
    "new_template": "a kind of line that {owner} had not logged before",
    "new_user": "the first login of {value} on {owner}",
    "new_address": "the first login of {owner} from {value}",
    "new_network": "the first login of {owner} from the network {value}",
    "new_country": "the first login of {owner} from the country {value}",
    "new_action": "the first time in {owner} that {value}",
    "new_administrator": "the first administration of {owner} by {value}",
    "odd_hour": "the first login of {owner} at this time of day",
    "new_parent": "the first time on {owner} that {value}",
    "new_tool_alert": 'the first "{value}" for {owner}',
}


class FirstSeen[Kind: Hashable]:
    def __init__(self) -> None:
        self._times: dict[Kind, int] = {}
        self._began = time.monotonic()

    def among(self, sightings: Iterable[tuple[Kind, Event]]) -> dict[Kind, Event]:
        """An event that is read again is reported again, as its transaction may have failed."""
        if len(self._times) > MAX_KINDS or time.monotonic() - self._began > MEMORY_SECONDS:
            self._times, self._began = {}, time.monotonic()
        times, found = self._times, dict[Kind, Event]()
        for kind, event in sightings:
            known = times.get(kind, END_OF_TIME)
            if event.time < known or (event.time == known and kind not in found):
                times[kind], found[kind] = event.time, event
        return found


class RateWatch:
    def __init__(self, database: Database, learning_period: int) -> None:
        self._activity = ActivityStore(database)
        self._learning_period = learning_period
        self._checked_until = 0

    def observe(self, activities: list[Activity]) -> list[Event]:
        """One event for each spike and each silence, with that signal on it."""
        return [*self._spikes(activities), *self._silences(activities)]

    def _spikes(self, activities: list[Activity]) -> Iterator[Event]:
        for activity in activities:
            host, start, count = activity.host, activity.start, self._activity.add(activity)
            if count < SPIKE_FLOOR:
                continue
            # The last half hour is left out, so that a spike does not become its own history.
            first, busiest = self._activity.history(host, start - HISTORY, start - 3 * PERIOD)
            is_learned = first is not None and start - first >= min(self._learning_period, DAY * 6)
            if is_learned and count >= SPIKE_FACTOR * busiest:
                text = f"{host} logged over {SPIKE_FACTOR} times its earlier peak rate"
                yield _signal("rate_spike", host, start, text)

    def _silences(self, activities: list[Activity]) -> Iterator[Event]:
        """Time is what the other hosts say it is. An event from the future does not move it."""
        if not (times := [each.start for each in activities if each.start <= now()]):
            return
        until = max(times) - SILENCE - PERIOD
        since = self._checked_until or min(times) - SILENCE - 2 * PERIOD
        self._checked_until = until
        if until > since:
            steady = STEADY_SHARE * DAY / PERIOD
            for host, last in self._activity.last_before_gaps(since, until, SILENCE, steady):
                text = f"{host} logged steadily for a day, and then nothing for an hour"
                yield _signal("silence", host, last, text, delay=PERIOD)
            self._activity.forget(before=since - HISTORY)


def _signal(signal: str, host: str, period: int, text: str, delay: int = 0) -> Event:
    fields = {"host.name": host, "message": text}
    add_signal(fields, signal, text)
    return Event(f"{signal}/{host}/{period}", period + delay, text, fields, text)


def activity_of(events: list[Event]) -> list[Activity]:
    """Samples each host's events in each period, for counting. The result is in time order."""
    refs: dict[tuple[int, str], list[str]] = defaultdict(list)
    for event in events:
        if "host.name" in event.fields and "logwarden.action" not in event.fields:
            refs[event.time // PERIOD, event.fields["host.name"][:MAX_NAME]].append(event.ref)
    return [
        Activity(host, period * PERIOD, sample_of(it))
        for (period, host), it in sorted(refs.items())
    ]


class Behaviour:
    def __init__(self, database: Database, learning_period: int) -> None:
        self._sightings = SightingStore(database)
        self._first_seen = FirstSeen[Sighting]()
        self._learning_period = learning_period

    def observe(self, events: list[Event], templates: list[Template]) -> None:
        """Puts a signal on each event that is the first of its kind after the learning period."""
        earliest = self._first_seen.among(behaviours_in(events, (each.id for each in templates)))
        for sighting, event in sorted(earliest.items(), key=lambda pair: pair[1].time):
            if not self._sightings.record(sighting, event.time, event.ref):
                continue
            signal, owner, value = sighting
            if signal in ("new_address", "new_network"):  # these need no learning period
                event.fields.setdefault("logwarden.first", []).extend(self._firsts(sighting, event))
            if signal == "new_network" and NETWORK not in event.fields:
                continue  # without its number, it says no more than the new address does
            if event.time - self._sightings.watched_since(sighting) > self._learning_period:
                add_signal(event.fields, signal, _SAYS[signal].format(owner=owner, value=value))

    def _firsts(self, sighting: Sighting, event: Event) -> Iterator[str]:
        signal, account, network = sighting
        yield signal
        if signal == "new_network":
            self._sightings.record(("accounts_in", network, account), event.time, event.ref)
            if self._sightings.count("accounts_in", network, 0, event.time) < _SHARED_BY:
                yield "rare_network"


def behaviours_in(
    events: list[Event], templates: Iterable[str]
) -> Iterator[tuple[Sighting, Event]]:
    for event, template in zip(events, templates, strict=True):
        if "logwarden.account" in (fields := event.fields):
            yield from ((sighting, event) for sighting in _of_an_account(event))
        if "host.name" not in fields or not (host := host_of(fields)):
            continue
        if "logwarden.tool_alert" in fields:
            yield ("new_tool_alert", host, fields["rule.name"][:MAX_NAME]), event
        else:
            yield ("new_template", host, template), event
        if "process.parent.executable" in fields and "process.executable" in fields:
            family = fields["process.parent.executable"], fields["process.executable"]
            yield ("new_parent", host, " started ".join(map(_program, family))), event


def _of_an_account(event: Event) -> Iterator[Sighting]:
    fields, account = event.fields, event.fields["logwarden.account"]
    if is_login(fields):
        if host := host_of(fields):
            yield "new_user", host, fields["user.name"][:MAX_NAME]
        yield "odd_hour", account, str(as_datetime(event.time).hour // _PART_OF_DAY)
        if address := fields.get("source.ip"):
            yield "new_address", account, address
            yield "new_network", account, network_of(fields)
        if country := fields.get(COUNTRY):
            yield "new_country", account, str(country)[:8]
    if "logwarden.action" in fields:
        # The service is what is watched, so that a new account's first act is new too.
        service = fields.get("event.dataset", "a service")[:MAX_NAME]
        yield "new_administrator", service, ""
        yield "new_action", service, ""
        if fields.get("logwarden.change") == "administration":
            yield "new_administrator", service, account
            yield "new_action", service, f"{account} did {fields['logwarden.action']}"[:MAX_NAME]


def _program(path: str) -> str:
    return path[-MAX_NAME:].replace("\\", "/").rpartition("/")[2].lower()
