"""Any other line that starts with a date: its time is read, and the rest is the message."""

import re

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

ISO_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?"

# [2016-12-19 16:32:19,344] INFO Registered broker 2
_LINE = re.compile(rf"\[?({ISO_TIME})[\],:]? *")


def parse(line: str) -> Fields | None:
    found = _LINE.match(line)
    return {"@timestamp": found[1], "message": line[found.end() :]} if found else None


PARSER = Parser(line=parse, line_starts="012[", order=2)
