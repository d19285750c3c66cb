"""The access logs of AWS's application and classic load balancers."""

from logwarden.core.protocols import Parser
from logwarden.parsers.access_log import QUOTED
from logwarden.parsers.activities import REQUEST, matching

# https 2024-03-04T06:59:52.000000Z app/shop/50dc6c 192.0.2.7:40100 10.0.0.5:80 0.001 0.012 0.000
#     200 200 310 981 "GET https://shop.example:443/a?b=c HTTP/1.1" "curl/8.5.0"
# An IPv6 address has no brackets before its port.
parse = matching(
    (
        REQUEST | {"event.dataset": "aws.elb_logs"},
        r"(?:[a-z\d]{2,5} )?(?P<time>\d{4}-[\d-]{5}T[\d:.]++Z) \S++ "
        r"(?P<source>\S+):(?P<source_port>\d++) \S++ (?:[\d.-]++ ){3}(?P<status>\d++|-) \S++ \d++ "
        rf'(?P<size>\d++) "(?P<request>{QUOTED})"(?: "(?P<agent>{QUOTED})")?',
    )
)

PARSER = Parser(line=parse, line_starts="hwg2", order=-2)
