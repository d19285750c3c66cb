"""Raw log lines, one module a format. Each parser returns ECS fields, or None for other lines."""

from logwarden.normalize.formats import access, dated, syslog
from logwarden.records import Fields

_FORMATS = (syslog.parse, access.parse, dated.parse)


def parse_line(line: str) -> Fields:
    for parse in _FORMATS:
        if fields := parse(line):
            return fields
    return {"message": line}
