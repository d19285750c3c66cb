"""What container runtimes and their tools put before each line of a program's output."""

import re

from logwarden.core.records import Fields

# 2024-03-04T06:59:52.000000000Z stdout F ...     containerd and CRI-O
# web-1  | 2024-03-04T06:59:52.000000000Z ...     docker compose logs --timestamps
# [pod/web-7d4b9/nginx] ...                       kubectl logs --prefix
_PREFIX = re.compile(
    r"(?:([a-z][\w.-]*+) ++\| |\[pod/[\w.-]++/([\w.-]++)\] )?"
    r"(?:(\d{4}-\d\d-\d\dT[\d:]{8}(?:\.\d{9}Z(?! \S++ [\w/-]++\[\d++\]: )"
    r"|[\d.]*+(?:Z|[+-][\d:]{5})(?= std(?:out|err) [FP] )))"
    r" (?:std(?:out|err) [FP] )?)?(?<=.)(?=.)"
)


def without_prefix(line: str) -> tuple[Fields, str] | None:
    """The prefix's fields and the program's own line, or None if there is no prefix."""
    if not (found := _PREFIX.match(line)):
        return None
    fields = {"container.name": found[1] or found[2], "@timestamp": found[3]}
    return {name: value for name, value in fields.items() if value}, line[found.end() :]
