"""Which of an event's fields a model may learn from."""

import re
from collections.abc import Sequence
from typing import Any

from logwarden.memo import Memo
from logwarden.normalize.addresses import as_ip
from logwarden.normalize.clock import Clock
from logwarden.normalize.redaction import is_secret_field
from logwarden.records import DAY, Event, Fields

_NEVER = re.compile(
    r"""
    label | category | incident | session | is_vulnerability           # the answer
    | (.*\.)?(time|ts|created|ingested|start|end) | @.*                # when
    | .*(timestamp|datetime|utctime|_at) | (.*[._])?date
    | (.*[._])?(id|uuid|guid|pid|ppid) | .*process(id|guid)            # which row or process
    | index | row | no | unnamed:.* | (source|src|client)[._]port | sport
    | host | hostname | host\..* | .*computer_name                     # which machine
    | event\.original | log\.original | raw_log | msg | log            # copies of the message
    | (logwarden|agent|ecs|elastic_agent|data_stream|input|related|log\.file)\..* | log\.offset
    """,
    re.VERBOSE,
)
TEXT_FIELDS = ("message", "url.original", "process.command_line")
_THIS_CENTURY = range(30 * 365 * DAY, 80 * 365 * DAY)
_SEPARATORS = re.compile(r"[\s_-]+")

_keys = Memo(lambda name: _SEPARATORS.sub("_", name.strip().casefold()))
key_of = _keys.__getitem__
"""The same for `Dst Port` and `dst_port`."""


def keyed(event: Event) -> Fields:
    return dict(zip(map(key_of, event.fields), event.fields.values(), strict=True))


def has_text(event: Event) -> bool:
    return any(name in event.fields for name in TEXT_FIELDS)


def is_learnable(key: str, values: Sequence[Any]) -> bool:
    """Times, ids and addresses predict the labels of one file and of no other."""
    if _NEVER.fullmatch(key) or is_secret_field(key):
        return False
    if key in TEXT_FIELDS:
        return True
    clock, some = Clock(), [str(value) for value in values[:: len(values) // 50 + 1]]
    return not (
        all(map(as_ip, some))
        or all((clock.read(value) or 0) in _THIS_CENTURY for value in some)
        or (all(map(str.isdecimal, some)) and _counts_rows(values))
    )


def _counts_rows(values: Sequence[Any]) -> bool:
    counters = {int(text) for text in map(str, values) if text.isdecimal() and len(text) < 20}
    return len(counters) == len(values) > 30 and max(counters) - min(counters) < 4 * len(values)
