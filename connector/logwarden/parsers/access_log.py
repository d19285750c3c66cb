"""Web access logs in the common and combined formats of nginx and Apache."""

import re

from logwarden.core.addresses import FORWARDED_FOR, HOPS, addresses_in, as_ip, source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import request_fields

QUOTED = r'(?:[^"\\]++|\\.)*+'
"""What lies between two quotes."""
_CELL = rf'"({QUOTED})"'

# 192.0.2.7 - ana [04/Mar/2024:06:59:52 +0000] "GET /a?b=c HTTP/1.1" 200 981 "-" "curl/8.5.0"
_REQUEST = re.compile(
    rf" \[(\d[^\s\[\]]{{16,34}}+(?: [\d:]{{8}})?(?: [+-]\d{{4}})?)\] {_CELL} (\d{{3}}) "
    rf"(?:(\d{{1,18}})|-)(?: (?:{_CELL}|-) {_CELL}(?: {_CELL})?)?"
)
_OPENING = r'^([\w.:-]+ )?("?[\da-f.:]+"?,? )+- \S+ \[[^\]]+\] "'
_HOP = re.compile(r'[^\s,"]++')
_BEFORE_USER = re.compile(r'(?<![^\s,"])([^\s,"]++)"? -(?= )')


def parse(line: str) -> Fields | None:
    found = '] "' in line and _REQUEST.search(line)
    if not found:
        return None
    stamp, request, status, size, referrer, agent, forwarded = found.groups()
    clients, user = _split(line[: found.start()])
    fields = _client(clients)
    fields["@timestamp"] = stamp
    fields["event.category"] = "web"
    fields["http.response.status_code"] = int(status)
    fields |= request_fields(request)
    if size:
        fields["http.response.body.bytes"] = int(size)
    if user and user != "-":
        fields["user.name"] = user
    if referrer and referrer != "-":
        fields["http.request.referrer"] = referrer
    if agent and agent != "-":
        fields["user_agent.original"] = agent
    if forwarded and forwarded != "-":
        fields[FORWARDED_FOR] = forwarded
    return fields


def _split(head: str) -> tuple[str, str]:
    """A client writes both its user name and the start of X-Forwarded-For, dashes and all."""
    clients, _, user = head.partition(" - ")
    if " - " in user:
        for found in _BEFORE_USER.finditer(head):
            if as_ip(found[1]):
                return head[: found.end(1)], head[found.end() + 1 :]
    return clients, user


def _client(text: str) -> Fields:
    """One address, or a chain of proxies, perhaps after a virtual host."""
    if " " not in text and "," not in text:
        return source_fields(text.strip('"'))
    names = text.split() or [""]
    fields: Fields = {}
    if as_ip(names[0]) == names[0] and not any(addresses_in(" ".join(names[1:]))):
        return source_fields(names[0])  # the virtual host stands where the ident name would
    if names[1:] and "," not in names[0] and not names[0].startswith('"'):
        port = names.pop(0).rpartition(":")[2]
        if port.isdecimal() and len(port) <= 5:
            fields["destination.port"] = int(port)
    hops = _HOP.findall(" ".join(names)) or [""]
    return fields | source_fields(hops[-1]) | ({HOPS: hops} if hops[1:] else {})


PARSER = Parser(
    line=parse,
    programs={_OPENING: parse},
    sigma_fields={
        "c-ip": ["source.ip"],
        "c-uri": ["url.original"],
        "c-uri-extension": ["url.extension"],
        "c-uri-query": ["url.original"],
        "c-useragent": ["user_agent.original"],
        "cs-host": ["url.domain"],
        "cs-method": ["http.request.method"],
        "cs-referer": ["http.request.referrer"],
        "cs-uri": ["url.original"],
        "cs-uri-query": ["url.original"],
        "cs-uri-stem": ["url.path"],
        "cs-user-agent": ["user_agent.original"],
        "sc-status": ["http.response.status_code"],
    },
)
