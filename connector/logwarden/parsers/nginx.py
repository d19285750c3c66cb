"""nginx's error log, and its access log in JSON, whose keys are the names of its variables."""

import re
from itertools import islice
from urllib.parse import unquote

from logwarden.core.addresses import source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import request_fields
from logwarden.parsers.ecs import renamed

# 2016/10/25 14:49:34 [error] 54053#0: *1 open() "/srv/a" failed (2: No such file or directory),
#     client: 192.0.2.7, server: shop, request: "GET /a HTTP/1.1", host: "shop"
_HEAD = re.compile(r"(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d) \[(\w++)\] (\d{1,10})#\d++: (?:\*\d++ )?")
_CLIENT = re.compile(r', client: ([^\s,]++), server: [^\s,]*+(?:, request: "([^"]*+)")?')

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
        return None
    fields: Fields = {}
    if client := _client(line):
        fields = source_fields(client[1]) | request_fields(client[2] or "")
    return fields | {
        "@timestamp": head[1],
        "event.dataset": "nginx.error",
        "log.level": head[2],
        "process.pid": int(head[3]),
        "message": line[head.end() :],
    }


def _client(line: str) -> re.Match[str] | None:
    """A path that imitates nginx's words comes first, and is then repeated in the real request."""
    found = list(islice(_CLIENT.finditer(line), 100))
    genuine = (it for it in found if f"client: {it[1]}," not in unquote(line[it.end() :]))
    return next(genuine, found[-1] if found else None)


def translate(fields: Fields) -> Fields:
    request = request_fields(str(fields["request"])) if "request" in fields else {}
    return request | renamed(fields, _NAMES)


PARSER = Parser(line=parse, line_starts="012", order=1, documents={"remote_addr": translate})
