"""HAProxy's HTTP log."""

import re

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.access_log import parse as parse_common_format
from logwarden.parsers.activities import REQUEST, matching

_OPENING = r"^\S+:\d+ \[\d\d/\S+\] \S+ \S+ [\d/+-]+ "

# 192.0.2.7:40100 [04/Mar/2024:06:59:52.000] www~ shop/web1 0/0/1/9/10 200 981 - - ---- 3/3/0/0/0
#     0/0 {shop.example} "GET /a?b=c HTTP/1.1"
# A long request is cut off, and then has no closing quote.
_parse = matching(
    (
        REQUEST | {"event.dataset": "haproxy.log"},
        r"(?P<source>\S+):(?P<source_port>\d++) \[(?P<time>[^\]]++)\] \S++ \S++ [\d/+-]++ "
        r'(?P<status>-?\d++) \+?(?P<size>\d++) [^"]*+"(?P<request>[^"]*+)',
    )
)
_ESCAPE = re.compile(r"#(?=[0-9A-F]{2})")


def parse(message: str) -> Fields | None:
    """HAProxy writes a quote or a control character in a request as #22, much as a URL has %22."""
    return _parse(_ESCAPE.sub("%", message)) or parse_common_format(message)


PARSER = Parser(programs={"haproxy": parse, _OPENING: parse})
