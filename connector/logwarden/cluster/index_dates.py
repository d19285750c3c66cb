"""What the date in an index's name says about the events in it, for one that cannot be asked."""

import re
from collections.abc import Iterable

from logwarden.normalize.clock import Clock
from logwarden.records import DAY

# wazuh-alerts-4.x-2026.03.02, or .ds-logs-nginx-default-2026.03.02-000007 after a rollover
_DATED = re.compile(r"(.*?)(\d{4})[.-]?(\d\d)[.-]?(\d\d)(-\d{6})?")


def may_reach(index: str, start: int, others: Iterable[str]) -> bool:
    """Whether it may hold events from `start` on. A day is allowed for time zones."""
    if not (found := _DATED.fullmatch(index)):
        return True
    if not found[5]:
        return start < _day_of(found) + 2 * DAY
    siblings = (it for it in map(_DATED.fullmatch, others) if it and it[1] == found[1])
    return not any(it[0] > index and _day_of(it) + 2 * DAY <= start for it in siblings)


def _day_of(found: re.Match[str]) -> float:
    return Clock().read("-".join(found.group(2, 3, 4))) or float("inf")
