"""What is unusual here. Each signal is weak; a rule alerts when several come together.

The signals are put on the event, as `logwarden.signals`, for Sigma rules to read.
"""

from logwarden.detect.findings import MAX_NAME, add_signal, is_login
from logwarden.detect.rates import RateWatch
from logwarden.normalize.clock import as_datetime
from logwarden.records import Event, Fields, Template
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
        self._learning_period = learning_period
        self._rates = RateWatch(database, learning_period)

    def observe(self, events: list[Event], templates: list[Template]) -> list[Event]:
        """Marks the unusual events, and returns one more for each host that has gone silent."""
        earliest: dict[Habit, Event] = {}
        on_hosts = [
            pair for pair in zip(events, templates, strict=True) if "host.name" in pair[0].fields
        ]
        for event, template in on_hosts:
            for habit in _habits(event.fields, event.time, template):
                if event.time < earliest.setdefault(habit, event).time:
                    earliest[habit] = event
        for habit, event in sorted(earliest.items(), key=lambda pair: pair[1].time):
            is_first = self._habits.record(habit, event.time, event.ref)
            if is_first and event.time - self._habits.watched_since(habit) > self._learning_period:
                signal, owner, value = habit
                add_signal(event.fields, signal, _SAYS[signal].format(owner=owner, value=value))
        for event, says in self._rates.spikes(event for event, _ in on_hosts):
            add_signal(event.fields, "rate_spike", says)
        silences = list(self._rates.silences(events))
        for event in silences:
            add_signal(event.fields, "silence", event.text)
        return silences


def _habits(fields: Fields, time: int, template: Template) -> list[Habit]:
    get, host = fields.get, fields["host.name"][:MAX_NAME]
    if "logwarden.tool_alert" in fields:
        habits = [("new_tool_alert", host, fields["rule.name"][:MAX_NAME])]
    else:
        habits = [("new_template", host, template.id)]
    if "event.outcome" in fields and is_login(fields):
        user = fields["user.name"][:MAX_NAME]
        part_of_day = str(as_datetime(time).hour // _PART_OF_DAY)
        habits += [("new_user", host, user), ("odd_hour", user, part_of_day)]
        if address := get("source.ip"):
            habits.append(("new_address", user, address))
    if (parent := get("process.parent.executable")) and (child := get("process.executable")):
        names = [
            path[-MAX_NAME:].replace("\\", "/").rpartition("/")[2].lower()
            for path in (parent, child)
        ]
        habits.append(("new_parent", host, " started ".join(names)))
    return habits
