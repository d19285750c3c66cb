"""Syslog lines: RFC 3164, the same with an ISO time, and RFC 5424."""

import re
from collections.abc import Iterator

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields

_ISO = r"\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d)?"

# <38>Feb 22 16:45:20 web01 sshd[2738]: Failed password for root
_TRADITIONAL = re.compile(
    rf"(?:<\d{{1,3}}>)?([A-Z][a-z]{{2}} +\d\d? \d\d:\d\d:\d\d(?:\.\d+)?|{_ISO}) "
    r"(?:(?!(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE|FATAL) )([\w.@-]++) +)?"
    r"(?:([^\s:\[]++)(?:\[(\d{1,10})\])?: +)?"
)
# <38>1 2024-02-22T16:45:20Z web01 sshd 2738 - [origin ip="10.0.0.1"] Failed password for root
_RFC_5424 = re.compile(
    r"<\d{1,3}>1 (\S++) (?:-|(\S++)) (?:-|(\S++)) (?:(\d{1,10})|\S++) \S++ "
    r"(?:-|(?:\[(?:[^\]\\]|\\.)*+\])++) ?\ufeff?"
)


def parse(line: str) -> Fields | None:
    header = _TRADITIONAL.match(line) or _RFC_5424.match(line)
    if not header:
        return None
    stamp, host, program, pid = header.groups()
    if not program and line[0].isdigit():  # an application's own log, with an ISO time
        return None
    message = line[header.end() :]
    fields: Fields = {"@timestamp": stamp, "message": message, "host.os.type": "linux"}
    if host:
        fields["host.name"] = host
    if pid:
        fields["process.pid"] = int(pid)
    if program:
        fields["process.name"] = program
    return fields


def _log_sources(origin: Origin) -> Iterator[str]:
    if origin.program and origin.os not in ("windows", "macos"):
        service = origin.program.lower().replace("clamd", "clamav")
        yield from ("product:linux", "service:syslog", "service:auth", f"service:{service}")


PARSER = Parser(line=parse, is_envelope=True, order=-1, log_sources=_log_sources)
