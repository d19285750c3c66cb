"""Web requests in the W3C's extended format, as IIS and CloudFront write it."""

from urllib.parse import unquote, unquote_plus

from logwarden.core.addresses import FORWARDED_FOR
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import REQUEST, matching, typed
from logwarden.parsers.ecs import renamed

_IIS = REQUEST | {"event.dataset": "iis.access"}
_CLOUDFRONT = REQUEST | {"event.dataset": "aws.cloudfront_logs"}
_NAMES = {
    "host.name": ["s-computername"],
    "source.address": ["c-ip"],
    "source.port": ["c-port"],
    "destination.address": ["s-ip"],
    "destination.port": ["s-port"],
    "user.name": ["cs-username"],
    "http.request.method": ["cs-method"],
    "http.request.referrer": ["cs(referer)", "cs(referrer)"],
    "http.response.status_code": ["sc-status"],
    "http.response.body.bytes": ["sc-bytes"],
    "url.original": ["cs-uri-stem", "cs-uri", "cs-uri-path"],
    "url.query": ["cs-uri-query"],
    "user_agent.original": ["cs(user-agent)"],
    FORWARDED_FOR: ["x-forwarded-for", "cs(x-forwarded-for)"],
}

# A shipper sends each line without the header that names the columns, so the default layouts are
# also known by their look.
_ADDRESS = r"[\da-f.:]++(?:%\d++)?"
_DATE = r"(?P<time>\d{4}-\d\d-\d\d\s\d\d:\d\d:\d\d)"
_parse_default_layout = matching(
    # 2024-03-04 06:59:52 10.0.0.5 GET /a b=c 443 - 192.0.2.7 curl/8.5.0 - 200 0 0 31
    (
        _IIS,
        rf"{_DATE} (?:W3SVC\d++ )?(?:\S++ )??(?:(?P<destination>{_ADDRESS}) )?(?P<method>[A-Z_]++) "
        rf"(?P<url>/\S*+) (?P<query>\S++) (?P<destination_port>\d++) (?P<user>\S++) "
        rf"(?P<source>{_ADDRESS}) (?:HTTP/[\d.]++ )?(?P<agent>\S++) "
        r"(?:(?P<referrer>\S++) |(?:\S++ ){2,3})??(?P<status>[1-5]\d\d)(?: \d++){2,5}(?: \S++)?$",
    ),
    # 2024-03-04  06:59:52  FRA2-C1  981  192.0.2.7  GET  d1.cloudfront.net  /a  200  -  curl  b=c
    (
        _CLOUDFRONT,
        rf"{_DATE}\t[\w-]++\t(?P<size>\d++)\t(?P<source>{_ADDRESS})\t(?P<method>[A-Z]++)\t\S++\t"
        r"(?P<url>\S++)\t(?P<status>\d++)\t(?P<referrer>\S++)\t(?P<agent>\S++)\t(?P<query>\S++)",
    ),
)


def parse(line: str) -> Fields | None:
    fields = _parse_default_layout(line)
    return fields and _completed(fields, fields["@timestamp"].replace("\t", " "))


def translate(fields: Fields) -> Fields:
    columns = {name.lower(): value for name, value in fields.items()}
    has_time = "date" in columns and "time" in columns
    stamp = f"{columns['date']} {columns['time']}" if has_time else None
    product = (
        _CLOUDFRONT if "x-edge-location" in columns else _IIS if "s-ip" in columns else REQUEST
    )
    return _completed(product | typed(renamed(columns, _NAMES)), stamp)


def _completed(fields: Fields, stamp: str | None) -> Fields:
    """Times are in UTC. IIS writes a space as a plus sign, and CloudFront as %20."""
    if stamp:
        fields["@timestamp"] = f"{stamp}Z"
    if agent := str(fields.get("user_agent.original", "")):
        fields["user_agent.original"] = (
            unquote(agent) if "%20" in agent else agent.replace("+", " ")
        )
    if FORWARDED_FOR in fields:
        fields[FORWARDED_FOR] = unquote_plus(str(fields[FORWARDED_FOR]))
    return fields


PARSER = Parser(
    line=parse,
    line_starts="2",
    order=-2,
    documents=dict.fromkeys(("cs-uri-stem", "cs-uri", "cs-uri-path"), translate),
)
