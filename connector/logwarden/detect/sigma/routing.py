"""Which of Sigma's log sources an event belongs to."""

from typing import NamedTuple

from logwarden.records import Fields

_PROGRAM_SERVICES = {"sshd-session": "sshd", "crond": "cron"}


class Origin(NamedTuple):
    """All that decides an event's log sources, so that events of one origin share a matcher."""

    program: str
    os: str
    is_request: bool
    is_command: bool


def origin_of(fields: Fields) -> Origin:
    return Origin(
        fields.get("process.name", "")[:32],
        fields.get("host.os.type", "")[:32],
        "url.original" in fields,
        "process.command_line" in fields,
    )


def log_sources(origin: Origin) -> frozenset[str]:
    """A rule applies when each part of its `logsource` is among these."""
    labels = set()
    if origin.is_request:
        labels.add("category:webserver")
    if origin.is_command:
        labels.add("category:process_creation")
    if origin.os in ("windows", "macos"):
        labels.add(f"product:{origin.os}")
    elif origin.program or origin.is_command:
        program = origin.program.lower()
        service = _PROGRAM_SERVICES.get(program, program)
        labels |= {"product:linux", "service:syslog", "service:auth", f"service:{service}"}
    return frozenset(labels)
