"""Where Sigma's field names are found in an event."""

from functools import cache
from pathlib import Path

import yaml

from logwarden.records import Fields

_ECS: dict[str, list[str]] = yaml.safe_load(Path(__file__).with_suffix(".yml").read_bytes())

# Shippers keep a source's own fields under these prefixes.
_PREFIXES = ("winlog.event_data.", "winlog.user_data.", "auditd.log.")


@cache
def ecs_names(sigma_name: str) -> tuple[str, ...]:
    """Every name that the field may have, the ECS one first."""
    prefixed = (prefix + sigma_name for prefix in _PREFIXES)
    return (*_ECS.get(sigma_name, ()), sigma_name, *prefixed)


def values_of(fields: Fields, sigma_name: str) -> list[str]:
    for name in ecs_names(sigma_name):
        if name in fields:
            value = fields[name]
            return list(map(str, value)) if type(value) is list else [str(value)]
    return []


def value_of(fields: Fields, sigma_name: str) -> str | None:
    values = values_of(fields, sigma_name)
    return values[0] if values else None
