"""Logins in PostgreSQL's logs: text after any `log_line_prefix`, CSV and JSON."""

import re

from logwarden.core.addresses import addresses_in, source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

# [2738] 203.0.113.9(40100) ana@shop FATAL:  password authentication failed for user "ana"
_SEVERITY = re.compile(r"(?<![A-Z])[A-Z]{3,9}: {1,2}+(?:[\dA-Z]{5}: )?")
_parse_text = matching(
    (FAILED_LOGIN, r'[\w/ -]{1,30}? authentication failed for user "(?P<user>.*)"'),
    (FAILED_LOGIN, r'role "(?P<user>.*)" (?:does not exist|is not permitted to log in)'),
    (
        FAILED_LOGIN,
        r"(?:no pg_hba\.conf entry|pg_hba\.conf rejects connection) for host "
        r'"(?P<source>[^"]*+)", user "(?P<user>[^"]*+)"',
    ),
    (SUCCESSFUL_LOGIN, r"connection authorized: user=(?P<user>\S++)"),
)
_LABELLED_CLIENT = re.compile(r"[ ,](?:client|host|remote)=([\da-f.:]++)(?:\(\d++\))?[ ,]*+$")


# ,"ana","shop",2738,"203.0.113.9:40100",65e5,1,"authentication",2024-03-04 06:59:52 UTC,3/2,0,
#     FATAL,28P01,"password authentication failed for user ""ana"""
_CELL = r'(?:"(?:[^"]|"")*+")?'
_CSV = re.compile(
    rf',?{_CELL},{_CELL},\d++,"([^"]+):(\d{{1,5}})",(?:[^,]*+,){{6}}(?:FATAL|LOG),\w{{5}},({_CELL})'
)


def parse_csv(row: str) -> Fields | None:
    found = _CSV.match(row)
    fields = found and _parse_text(found[3][1:-1].replace('""', '"'))
    return source_fields(found[1], found[2]) | fields if found and fields else None


def translate(fields: Fields) -> Fields:
    """A jsonlog record, whose message is parsed like any other."""
    return source_fields(str(fields["remote_host"])) if "remote_host" in fields else {}


def parse(message: str) -> Fields | None:
    line = message.partition("\n")[0]
    if not (severity := _SEVERITY.search(line)):
        return None if line.startswith("role ") else _parse_text(line)  # a shipper took it off
    prefix, text = line[: severity.start()], line[severity.end() :]
    if not (severity[0].startswith(("FATAL", "LOG")) and (fields := _parse_text(text))):
        return None
    # A second severity is part of a user name, and then so may the whole prefix be.
    address = None if _SEVERITY.search(text) else _client(prefix, fields.get("user.name", ""))
    return (source_fields(address) if address else {}) | fields


def _client(prefix: str, user: str) -> str | None:
    """The client chooses the names of its user, database and application."""
    if "user=" in prefix and (labelled := _LABELLED_CLIENT.search(prefix)):
        return labelled[1]
    before_names = re.split(rf"(?<![\w.]){re.escape(user)}(?![\w.])|@|db=|app=", prefix)[0]
    return next(addresses_in(before_names), None)


_OPENING = (
    r"^([^\n\"']*\b(FATAL|LOG):  ?([\dA-Z]{5}: )?)?"
    r"([\w/-]+ authentication failed for user \"|role \"|(no )?pg_hba\.conf |connection authorized)"
)

PARSER = Parser(
    programs={"postgres": parse, _OPENING: parse, r'^,?".*,(FATAL|LOG),\w{5},"': parse_csv},
    documents={"backend_type": translate},
)
