"""Traefik's access log in JSON. Its other layout is the common log format."""

from logwarden.core.addresses import FORWARDED_FOR
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import REQUEST, typed
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["StartUTC", "StartLocal"],
    "source.address": ["ClientAddr", "ClientHost"],
    "user.name": ["ClientUsername"],
    "http.request.method": ["RequestMethod"],
    "http.request.referrer": ["request_Referer"],
    "http.response.status_code": ["DownstreamStatus"],
    "http.response.body.bytes": ["DownstreamContentSize"],
    "url.original": ["RequestPath"],
    "user_agent.original": ["request_User-Agent"],
    FORWARDED_FOR: ["ClientHost"],
}


def translate(fields: Fields) -> Fields:
    found = typed(renamed(fields, _NAMES))
    if found.get(FORWARDED_FOR) == found.get("source.address"):  # there was no such header
        found.pop(FORWARDED_FOR, None)
    return REQUEST | found | {"event.dataset": "traefik.access"}


PARSER = Parser(documents={"DownstreamStatus": translate})
