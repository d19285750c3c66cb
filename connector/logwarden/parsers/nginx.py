"""nginx's error log, its access log in JSON, and the access log of Nginx Proxy Manager."""

import re
from itertools import islice
from urllib.parse import unquote

from logwarden.core.addresses import source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.access_log import QUOTED
from logwarden.parsers.activities import FAILED_LOGIN, REQUEST, matching, request_fields, typed
from logwarden.parsers.ecs import renamed

# 2016/10/25 14:49:34 [error] 54053#0: *1 open() "/srv/a" failed (2: No such file or directory),
#     client: 192.0.2.7, server: shop, request: "GET /a HTTP/1.1", host: "shop"
_HEAD = re.compile(r"(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d) \[(\w++)\] (\d{1,10})#\d++: (?:\*\d++ )?")
_CLIENT = re.compile(r', client: ([^\s,]++), server: [^\s,]*+(?:, request: "([^"]*+)")?')
# user "ana": password mismatch, client: 192.0.2.7
_parse_refusal = matching(
    (FAILED_LOGIN, r'(?:\*\d++ )?user "(?P<user>[^:]*)"(?:: password mismatch| was not found in )')
)
# [04/Mar/2024:06:59:52 +0000] - 200 200 - GET https shop.example "/a?b=c" [Client 192.0.2.7]
#     [Length 981] [Gzip -] [Sent-to 10.0.0.5] "curl/8.5.0" "-"
_parse_proxy_manager = matching(
    (
        REQUEST,
        r'\[(?P<time>\d\d/[^\]]++)\] [^"]{0,80}?(?P<status>\d{3}) - (?P<method>\S++) https? \S++ '
        rf'"(?P<url>{QUOTED})" \[Client (?P<source>[^\]]++)\] \[Length (?P<size>\d++)\]'
        rf'[^"]*+(?:"(?P<agent>{QUOTED})" "(?P<referrer>{QUOTED})")?',
    )
)

# The keys of a JSON log are by custom the names of nginx's variables.
_NAMES = {
    "@timestamp": ["time_iso8601", "time_local"],
    "source.ip": ["remote_addr"],
    "url.original": ["request_uri"],
    "http.request.method": ["request_method"],
    "http.request.referrer": ["http_referer"],
    "http.response.status_code": ["status"],
    "user_agent.original": ["http_user_agent"],
}


def parse(line: str) -> Fields | None:
    head = _HEAD.match(line)
    if not head:
        return _parse_proxy_manager(line)
    return _parse_error(line[head.end() :]) | {
        "@timestamp": head[1],
        "event.dataset": "nginx.error",
        "log.level": head[2],
        "process.pid": int(head[3]),
    }


def _parse_error(message: str) -> Fields:
    fields = _parse_refusal(message) or {}
    # A user name ends at the first colon, so it cannot imitate nginx's words.
    if client := _CLIENT.search(message) if fields else _client(message):
        fields |= source_fields(client[1]) | request_fields(client[2] or "")
    return fields | {"message": message}


def _client(line: str) -> re.Match[str] | None:
    """A path that imitates nginx's words comes first, and is then repeated in the real request."""
    found = list(islice(_CLIENT.finditer(line), 100))
    genuine = (it for it in found if f"client: {it[1]}," not in unquote(line[it.end() :]))
    return next(genuine, found[-1] if found else None)


def translate(fields: Fields) -> Fields:
    request = request_fields(str(fields["request"])) if "request" in fields else {}
    found = request | typed(renamed(fields, _NAMES))
    return found | REQUEST if "url.original" in found else found


PARSER = Parser(
    line=parse,
    line_starts="012[",
    order=1,
    programs={r"^(\d{4}/\d\d/\d\d |\[\d\d/)": parse, r'^(\*\d+ )?user ".*, client: ': _parse_error},
    documents={"remote_addr": translate},
)
