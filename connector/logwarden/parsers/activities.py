"""The ECS fields of a login, a request, a connection and a DNS query, from a log's raw values."""

import re

from logwarden.core.addresses import FORWARDED_FOR, as_ip, split_port
from logwarden.core.protocols import TextParser
from logwarden.core.records import Fields

FAILED_LOGIN = {"event.category": "authentication", "event.outcome": "failure"}
SUCCESSFUL_LOGIN = {"event.category": "authentication", "event.outcome": "success"}
REQUEST = {"event.category": "web"}
CONNECTION = {"event.category": "network"}
DENIED = CONNECTION | {"event.type": "denied"}
DNS_QUERY = CONNECTION | {"network.protocol": "dns"}

REQUEST_LINE = "@request"
"""Where a parser puts a whole request line, for `typed` to split."""

_PLACEHOLDERS = ("", "-", "N/A", None)
_NUMBERS = frozenset(
    {
        *("source.port", "source.bytes", "destination.port", "destination.bytes", "network.bytes"),
        *("http.response.status_code", "http.response.body.bytes"),
        *("process.pid", "logwarden.repeats"),
    }
)
_TRANSPORTS = {"1": "icmp", "6": "tcp", "17": "udp", "47": "gre", "50": "esp", "58": "ipv6-icmp"}
_ORIGIN = re.compile(r"\w{2,5}://([^/?#\s]*+)")

# What a pattern's named groups hold.
_GROUPS = {
    "time": "@timestamp",
    "times": "logwarden.repeats",
    "user": "user.name",
    "source": "source.address",
    "source_port": "source.port",
    "destination": "destination.address",
    "destination_port": "destination.port",
    "transport": "network.transport",
    "bytes": "network.bytes",
    "request": REQUEST_LINE,
    "method": "http.request.method",
    "domain": "url.domain",
    "url": "url.original",
    "query": "url.query",
    "status": "http.response.status_code",
    "size": "http.response.body.bytes",
    "referrer": "http.request.referrer",
    "agent": "user_agent.original",
    "forwarded": FORWARDED_FOR,
    "name": "dns.question.name",
    "type": "dns.question.type",
    "response_code": "dns.response_code",
}


def typed(values: Fields) -> Fields:
    """Drops placeholders, converts numbers, and splits addresses and URLs into their parts."""
    fields = {name: value for name, value in values.items() if value not in _PLACEHOLDERS}
    for side in ("source", "destination"):
        if f"{side}.address" in fields:
            fields = _endpoint(side, str(fields.pop(f"{side}.address"))) | fields
    for name in _NUMBERS.intersection(fields):
        if (digits := str(fields.pop(name))).isdecimal() and len(digits) < 19:
            fields[name] = int(digits)
    if "network.transport" in fields:
        transport = str(fields["network.transport"]).lower()
        fields["network.transport"] = _TRANSPORTS.get(transport, transport)
    if "dns.question.name" in fields:
        fields["dns.question.name"] = str(fields["dns.question.name"]).rstrip(".") or "."
    if REQUEST_LINE in fields:
        fields = request_fields(str(fields.pop(REQUEST_LINE))) | fields
    if "url.original" in fields:
        fields |= _url(str(fields["url.original"]), str(fields.pop("url.query", "")))
    return fields


def _endpoint(side: str, text: str) -> Fields:
    address, port = split_port(text)
    fields = {"address": address, "ip": as_ip(address), "port": port}
    return {f"{side}.{name}": value for name, value in fields.items() if value}


def _url(url: str, query: str) -> Fields:
    """A proxy logs the scheme and the host too, which rules about paths do not expect."""
    if query and "?" not in url:
        url += f"?{query.removeprefix('?')}"
    origin = _ORIGIN.match(url)
    path = url[origin.end() if origin else 0 :].partition("?")[0]
    return {"url.original": url, "url.path": path or "/"}


def request_fields(request: str) -> Fields:
    """The target is whatever lies between method and protocol: attacks put spaces in it."""
    method, _, target = request.replace('\\"', '"').partition(" ")
    if not (target and method.isalpha()):
        return {"message": request}
    url = target.rpartition(" HTTP/")[0] or target
    return {"http.request.method": method, "url.original": url, "url.path": url.partition("?")[0]}


def matching(*messages: tuple[Fields, str]) -> TextParser:
    """A parser from patterns, each after the fields that it implies. The first match wins.

    Where a client chooses part of a message, such as its user name, make that group greedy and
    tie the address to the end of the message. The client then cannot supply the address.
    """
    compiled = [(implied, re.compile(pattern)) for implied, pattern in messages]

    def parse(text: str) -> Fields | None:
        for implied, pattern in compiled:
            if found := pattern.match(text):
                return implied | typed({_GROUPS[k]: v for k, v in found.groupdict().items()})
        return None

    return parse
