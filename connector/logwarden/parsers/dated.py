"""Any other line that starts with a date: its time is read, and the rest is the message."""

import re

from logwarden.core.clock import ISO_TIME
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

_CLOCK = r"\d\d:\d\d:\d\d(?:\.\d{1,9})?"

# [2016-12-19 16:32:19,344] INFO Registered broker 2
# Mon Dec 19 16:32:19 2016 [pid 2738] CONNECT: Client "192.0.2.7"
_LINE = re.compile(
    rf"\[?({ISO_TIME}|\d{{4}}/\d\d/\d\d {_CLOCK}|\d\d-\w{{3}}-\d{{4}} {_CLOCK}"
    rf"|\w{{3}} \w{{3}} [ \d]?\d {_CLOCK} \d{{4}}|1\d{{9}}(?:\.\d{{3,6}}(?= )|(?=\])))[\],:]? *"
)


def parse(line: str) -> Fields | None:
    found = _LINE.match(line)
    return {"@timestamp": found[1], "message": line[found.end() :]} if found else None


PARSER = Parser(line=parse, line_starts="0123[MTWFS", is_envelope=True, order=2)
