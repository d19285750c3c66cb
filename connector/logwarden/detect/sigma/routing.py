"""Which of Sigma's log sources an event belongs to."""

from pathlib import Path

import yaml

from logwarden.records import Fields

_TABLES = yaml.safe_load(Path(__file__).with_suffix(".yml").read_bytes())
_CHANNELS: dict[str, str] = {name.lower(): it for name, it in _TABLES["channels"].items()}
_CODES: dict[str, dict[int, list[str]]] = _TABLES["categories_by_code"]
_BY_FIELD: dict[str, str] = _TABLES["categories_by_field"]
_PROGRAMS: dict[str, str] = _TABLES["programs"]

Origin = tuple[str, str, str, str, str, frozenset[str]]
"""All that decides an event's log sources, so that events of one origin share a matcher."""

_UNKNOWN: Origin = ("", "", "", "", "", frozenset())
_TELLING = frozenset(_BY_FIELD)
_DECIDING = _TELLING | {"host.os.type", "process.name", "event.dataset", "winlog.channel"}


def origin_of(fields: Fields) -> Origin:
    if _DECIDING.isdisjoint(fields):
        return _UNKNOWN
    get = fields.get
    return (
        get("host.os.type", "")[:16],
        get("process.name", "")[:32],
        get("event.dataset", "")[:64],
        get("winlog.channel", "")[:128],
        get("event.code", "")[:8],
        _TELLING.intersection(fields),
    )


def log_sources(origin: Origin) -> frozenset[str]:
    """A rule applies when each part of its `logsource` is among these."""
    os, program, dataset, channel, code, present = origin
    module, _, stream = dataset.lower().partition(".")
    products, services = {os, module}, {module, stream}
    categories = {"application", stream, *(_BY_FIELD[name] for name in present)}
    if channel:
        services.add(service := _CHANNELS.get(channel.lower(), ""))
        categories.update(_CODES.get(service, {}).get(int(code) if code.isdecimal() else 0, ()))
    if module == "auditd" or (program and os not in ("windows", "macos")):
        products.add("linux")
    if "linux" in products and program:
        services |= {"syslog", "auth", _PROGRAMS.get(program.lower(), program.lower())}
    parts = {"product": products, "service": services, "category": categories}
    return frozenset(f"{part}:{name}" for part, names in parts.items() for name in names if name)
