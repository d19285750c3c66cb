"""The default access logs of Envoy and Istio."""

from logwarden.core.addresses import FORWARDED_FOR, HOPS
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.access_log import QUOTED
from logwarden.parsers.activities import REQUEST, matching

# [2024-03-04T06:59:52.000Z] "GET /a HTTP/2" 200 - 0 981 9 8 "192.0.2.7" "curl/8.5.0" "cc21d9b0"
#     "shop.example" "10.0.0.5:80"
# Istio adds details after the flags, and ends with the peer, the TLS name and the route.
_parse = matching(
    (
        REQUEST | {"event.dataset": "envoyproxy.log"},
        rf'\[(?P<time>[\dT:.-]++Z)\] "(?P<request>.*? (?:HTTP/[\d.]++|-))" (?P<status>\d++) \S++ '
        rf'(?:\S++ \S++ "[^"]*+" )?\d++ (?P<size>\d++) \d++ \S++ '
        rf'"(?P<forwarded>{QUOTED})" "(?P<agent>{QUOTED})"'
        r'(?:.*" \S++ \S++ \S++ (?P<source>[^\s"]++) [^\s"]++ [^\s"]++$)?',
    )
)


def parse(line: str) -> Fields | None:
    """Without the peer there is only X-Forwarded-For, to which an edge proxy appends the peer."""
    fields = _parse(line)
    if fields and "source.ip" not in fields and FORWARDED_FOR in fields:
        fields[HOPS] = fields.pop(FORWARDED_FOR).replace(",", " ").split()
    return fields


PARSER = Parser(line=parse, line_starts="[", order=1)
