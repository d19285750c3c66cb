"""An event's Sigma log sources, and where Sigma's field names are found in it."""

from functools import cache

from logwarden.core.protocols import Origin
from logwarden.core.records import Fields
from logwarden.parsers.registry import PARSERS

_CATEGORIES = {name: it for parser in PARSERS for name, it in parser.categories.items()}
_TELLING = frozenset(_CATEGORIES)
ORIGIN_FIELDS = (
    *("host.os.type", "process.name", "event.dataset", "winlog.channel", "event.code"),
    "logwarden.telemetry",
)
"""Those whose values decide an event's log sources."""
_DECIDING = _TELLING.union(ORIGIN_FIELDS)

type OriginKey = tuple[str, str, str, str, str, str, frozenset[str]]
"""An `Origin` as a plain tuple, which is quicker to make for every event."""

_UNKNOWN: OriginKey = ("", "", "", "", "", "", frozenset())


def origin_of(fields: Fields) -> OriginKey:
    if _DECIDING.isdisjoint(fields):
        return _UNKNOWN
    get = fields.get
    return (
        get("host.os.type", "")[:16],
        get("process.name", "")[:32],
        get("event.dataset", "")[:64],
        get("winlog.channel", "")[:128],
        get("event.code", "")[:8],
        str(get("logwarden.telemetry", ""))[:64],
        _TELLING.intersection(fields),
    )


def log_sources(key: OriginKey) -> frozenset[str]:
    """A rule applies when each part of its `logsource` is among these."""
    origin = Origin(*key)
    by_field = (f"category:{_CATEGORIES[name]}" for name in origin.present)
    return frozenset({*by_field, *(it for parser in PARSERS for it in parser.log_sources(origin))})


@cache
def ecs_names(sigma_name: str) -> tuple[str, ...]:
    """Every name that the field may have, the ECS one first."""
    mapped = (name for parser in PARSERS for name in parser.sigma_fields.get(sigma_name, ()))
    prefixed = (prefix + sigma_name for parser in PARSERS for prefix in parser.sigma_prefixes)
    return tuple(dict.fromkeys((*mapped, sigma_name, *prefixed)))


def values_of(fields: Fields, sigma_name: str) -> list[str]:
    for name in ecs_names(sigma_name):
        if name in fields:
            value = fields[name]
            return list(map(str, value)) if type(value) is list else [str(value)]
    return []


def value_of(fields: Fields, sigma_name: str) -> str | None:
    values = values_of(fields, sigma_name)
    return values[0] if values else None
