"""Syslog lines: RFC 3164, RFC 5424, and the variants that daemons and appliances write."""

import re
from collections.abc import Iterator

from logwarden.core.clock import ISO_TIME, MONTH, ZONE_NAME
from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields

_ISO = r"\d{4}-\d\d-\d\dT[\d:.]{8,18}+(?:Z|[+-]\d\d:?\d\d)?"
_DATE = rf"(?:(?:\d{{4}} )?{MONTH} +\d\d?|\d\d? {MONTH}) (?:\d{{4}} )?\d\d:\d\d:\d\d(?:\.\d++)?"
_YEAR_AND_ZONE = rf"(?: (?:19|20)\d\d\b)?(?: {ZONE_NAME}\b)?"
# Over TCP a length may come first, and Cisco's devices add a sequence number.
_PRIORITY = r"(?:(?:\d{1,5} )?<\d{1,3}>[ :]?(?:\d{1,10}: )?)?"
_LEVEL = (
    r"(?:<\d\d?\.\d> "
    r"|[<\[]?(?:auth|cron|daemon|ftp|kern|local\d|lpr|mail|news|security|syslog|user)[\w|]*+[.:]"
    r"(?:emerg|alert|crit|err|warn|notice|info|debug)[\w|]*+[>\]]? ++)?"
)
_HOST = (
    r"(?:(?!(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE|FATAL) )"
    r"([\w.@-]++|[\da-f:]++)(?:/\S++)? ++(?:: )?)?"
)
_PROGRAM = r"([^\s:\[%{][^\s:\[]*+)"
_PID = r"\[(\d{1,10})\]"
# Templates add relays, levels and the like. A process id shows that the header goes on after them.
_MORE = r"(?:(?:[\w.\[\]<>/@-]++ ++){1,3}(?=[\w./-]++\[\d++\]: ))?"
_TAG = rf"{_PROGRAM}(?:{_PID})?(?::|(?<=\d\])) ++"

_HEADERS = [
    # <38>Feb 22 16:45:20 web01 sshd[2738]: Failed password for root
    # Feb 22 16:45:20 web01 auth.info sshd[2738]: [ID 800047 auth.info] Failed password for root
    re.compile(
        rf"{_PRIORITY}[*.]?({_DATE}{_YEAR_AND_ZONE}|{_ISO}(?!: [^%])):? "
        rf"{_LEVEL}{_HOST}{_LEVEL}{_MORE}(?:{_TAG}(?:\[ID \d++ [\w.]++\] )?)?"
    ),
    # <38>1 2024-02-22T16:45:20Z web01 sshd 2738 - [origin ip="10.0.0.1"] Failed password for root
    re.compile(
        rf"{_PRIORITY}1 (-|{_ISO}) (?:-|(\S++)) (?:-|(\S++)) (?:(\d{{1,10}})|\S++) \S++ "
        r"(?:-|(?:\[(?:[^\]\\]|\\.)*+\])++) ?\ufeff?"
    ),
    # Applications write these times too, so a process id or a facility must follow.
    # Thu Feb 22 16:45:20 2024 auth.info sshd[2738]: Failed password for root (OpenWrt)
    # Thu 2024-02-22 16:45:20 UTC web01 sshd[2738]: Failed password for root (journalctl)
    re.compile(
        rf"{_PRIORITY}(?:[^\W\d]{{2,3}}\.? )?({_DATE}{_YEAR_AND_ZONE}|{ISO_TIME}|\d{{10}}\.\d++) "
        rf"(?=(?:\S++ )?(?:[^\s\[]++\[\d++\]:|[a-z]++\d?\.[a-z]++ [\w-]++:) )"
        rf"{_LEVEL}{_HOST}{_LEVEL}{_TAG}"
    ),
    # <189>date=2024-02-22 time=16:45:20 devname="fw1"
    re.compile(rf"<\d{{1,3}}> ?()()(?:{_TAG})?"),
]
_MAY_BE_ONE = re.compile(r"[<\d*.]|\S{2,7}+ ++(?:\d|\S{2,7}+ ++\d)")


def parse(line: str) -> Fields | None:
    fields = _header(line)
    if not fields or "process.name" in fields:
        return fields
    # A relay puts its own header before one that it does not recognize.
    if relayed := _header(fields["message"]):
        return fields | relayed
    # An application's own log may start with an ISO time too, and has no host after it.
    return None if line[4:5] == "-" and not fields["message"].startswith("%") else fields


def _header(line: str) -> Fields | None:
    if not _MAY_BE_ONE.match(line):
        return None
    for pattern in _HEADERS:
        if header := pattern.match(line):
            break
    else:
        return None
    stamp, host, program, pid = header.groups()
    fields: Fields = {"message": line[header.end() :], "host.os.type": "linux"}
    if stamp:
        fields["@timestamp"] = stamp
    if host:
        fields["host.name"] = host
    if pid:
        fields["process.pid"] = int(pid)
    if program in ("CEF", "LEEF"):  # the start of the message
        fields["message"] = f"{program}:{fields['message']}"
    elif program:
        fields["process.name"] = program
    return fields


def _log_sources(origin: Origin) -> Iterator[str]:
    if origin.program and origin.os not in ("windows", "macos"):
        service = origin.program.lower().replace("clamd", "clamav")
        yield from ("product:linux", "service:syslog", "service:auth", f"service:{service}")


PARSER = Parser(line=parse, is_envelope=True, order=-1, log_sources=_log_sources)
