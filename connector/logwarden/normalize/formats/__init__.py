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
)
from logwarden.records import Fields

_FORMATS = (
    syslog.parse,
    access.parse,
    dated.parse,
    auditd.parse,
    nginx_error.parse,
    apache_error.parse,
    fast_alert.parse,
)
_COLOURS = re.compile(r"\x1b\[[\d;]*+[mK]")


def parse_line(line: str) -> Fields:
    """What a terminal, an editor or a web page added to a line does not change its fields."""
    line = line.strip().replace("\xa0", " ")
    if "\x1b" in line:
        line = _COLOURS.sub("", line)
    for parse in _FORMATS:
        if fields := parse(line):
            return fields
    return {"message": line}
