"""Raw log lines, one module a format. Each parser returns ECS fields, or None for other lines."""

import re

from logwarden.normalize.formats import (
    access,
    apache_error,
    auditd,
    dated,
    fast_alert,
    nginx_error,
    syslog,
    tool_alert,
)
from logwarden.records import Fields

# The others are tried only on a line that starts as theirs do.
_ANY_START = (syslog.parse, access.parse)
_FORMATS = {
    **dict.fromkeys("012", (*_ANY_START, dated.parse, nginx_error.parse, fast_alert.parse)),
    **dict.fromkeys("tn", (*_ANY_START, auditd.parse)),
    **dict.fromkeys("AFOSWZ", (*_ANY_START, tool_alert.parse)),
    "[": (access.parse, dated.parse, apache_error.parse),
}
_COLOURS = re.compile(r"\x1b\[[\d;]*+[mK]")


def parse_line(line: str) -> Fields:
    """What a terminal, an editor or a web page added to a line does not change its fields."""
    line = line.strip().replace("\xa0", " ")
    if "\x1b" in line:
        line = _COLOURS.sub("", line)
    for parse in _FORMATS.get(line[:1], _ANY_START):
        if fields := parse(line):
            return fields
    return {"message": line}
