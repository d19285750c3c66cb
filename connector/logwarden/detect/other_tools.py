"""Alerts from Suricata, Wazuh and the like. One that fires here every hour means little."""

from logwarden.detect.findings import MAX_NAME, add_signal
from logwarden.records import DAY, HOUR, Event, Fields
from logwarden.state.database import Database
from logwarden.state.habits import HabitStore

HISTORY = 7 * DAY
HALVING_HOURS = 4
"""An alert's weight is halved once it has fired in this many earlier hours."""
WEAK_SIGNAL = 0.25

_BY_PRIORITY = {1: 1.0, 2: 0.6, 3: 0.3}
_GRAVEST_WAZUH_LEVEL = 14


def is_tool_alert(event: Event) -> bool:
    return "rule.name" in event.fields and event.fields.get("event.kind") == "alert"


def weigh_tool_alerts(events: list[Event], database: Database) -> None:
    """Sets `logwarden.tool_alert`, from 0 to 1, for Sigma rules to read."""
    habits = HabitStore(database)
    earlier_hours: dict[tuple[str, int], int] = {}
    for event in sorted(filter(is_tool_alert, events), key=lambda event: event.time):
        name, hour = event.fields["rule.name"][:MAX_NAME], event.time - event.time % HOUR
        if (name, hour) not in earlier_hours:
            habits.record(("tool_alert", name, str(hour)), hour, "")
            earlier_hours[name, hour] = habits.count("tool_alert", name, hour - HISTORY, hour)
        weight = _severity(event.fields) / (1 + earlier_hours[name, hour] / HALVING_HOURS)
        event.fields["logwarden.tool_alert"] = round(weight, 3)
        if weight >= WEAK_SIGNAL:
            add_signal(event.fields, "tool_alert", f'another tool reported "{name}"')


def _severity(fields: Fields) -> float:
    try:
        if "rule.level" in fields:
            return min(1, float(fields["rule.level"]) / _GRAVEST_WAZUH_LEVEL)
        severity = int(fields["event.severity"])
    except KeyError, TypeError, ValueError, OverflowError:
        return _BY_PRIORITY[3]
    # Suricata counts down from 3 to 1; Elastic's integrations count up to 100.
    return _BY_PRIORITY.get(severity, min(1, severity / 100))
