"""What is unusual here. Each signal is weak; a rule alerts when several come together.

The signals are put on the event, as `logwarden.signals`, for Sigma rules to read.
"""

from collections.abc import Iterator

from logwarden.detect.findings import MAX_NAME, add_signal, is_login
from logwarden.detect.firsts import Firsts
from logwarden.detect.rates import RateWatch
from logwarden.normalize.clock import as_datetime
from logwarden.records import Event, Template
from logwarden.state.database import Database
from logwarden.state.habits import Habit, HabitStore

_PART_OF_DAY = 4

_SAYS = {
    "new_template": "a kind of line that {owner} had not logged before",
    "new_user": "the first login of {value} on {owner}",
    "new_address": "the first login of {owner} from {value}",
    "odd_hour": "the first login of {owner} at this time of day",
    "new_parent": "the first time on {owner} that {value}",
    "new_tool_alert": 'the first "{value}" for {owner}',
}


class Behaviour:
    def __init__(self, database: Database, learning_period: int) -> None:
        self._habits = HabitStore(database)
        self._firsts = Firsts[Habit]()
        self._learning_period = learning_period
        self._rates = RateWatch(database, learning_period)

    def observe(self, events: list[Event], templates: list[Template]) -> list[Event]:
        """Marks the unusual events, and returns one more for each host that has gone silent."""
        earliest = self._firsts.among(habits_in(events, templates))
        for habit, event in sorted(earliest.items(), key=lambda pair: pair[1].time):
            is_first = self._habits.record(habit, event.time, event.ref)
            if is_first and event.time - self._habits.watched_since(habit) > self._learning_period:
                signal, owner, value = habit
                add_signal(event.fields, signal, _SAYS[signal].format(owner=owner, value=value))
        for event, says in self._rates.spikes(events):
            add_signal(event.fields, "rate_spike", says)
        silences = list(self._rates.silences(events))
        for event in silences:
            add_signal(event.fields, "silence", event.text)
        return silences


def habits_in(events: list[Event], templates: list[Template]) -> Iterator[tuple[Habit, Event]]:
    for event, template in zip(events, templates, strict=True):
        if "host.name" not in (fields := event.fields):
            continue
        host = fields["host.name"][:MAX_NAME]
        if "logwarden.tool_alert" in fields:
            yield ("new_tool_alert", host, fields["rule.name"][:MAX_NAME]), event
        else:
            yield ("new_template", host, template.id), event
        if "event.outcome" in fields and is_login(fields):
            user = fields["user.name"][:MAX_NAME]
            yield ("new_user", host, user), event
            yield ("odd_hour", user, str(as_datetime(event.time).hour // _PART_OF_DAY)), event
            if address := fields.get("source.ip"):
                yield ("new_address", user, address), event
        if "process.parent.executable" in fields and "process.executable" in fields:
            family = fields["process.parent.executable"], fields["process.executable"]
            yield ("new_parent", host, " started ".join(map(_program, family))), event


def _program(path: str) -> str:
    return path[-MAX_NAME:].replace("\\", "/").rpartition("/")[2].lower()
