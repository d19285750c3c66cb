"""Caddy's access log."""

from logwarden.core.addresses import FORWARDED_FOR
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import REQUEST, typed
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["ts"],
    # Caddy takes client_ip from a header only if the peer is one of its trusted proxies.
    "source.address": ["request.client_ip", "request.remote_ip", "request.remote_addr"],
    "user.name": ["user_id"],
    "http.request.method": ["request.method"],
    "http.request.referrer": ["request.headers.Referer"],
    "http.response.status_code": ["status"],
    "http.response.body.bytes": ["size"],
    "url.original": ["request.uri"],
    "user_agent.original": ["request.headers.User-Agent"],
    FORWARDED_FOR: ["request.headers.X-Forwarded-For"],
}


def translate(fields: Fields) -> Fields:
    if "request.uri" not in fields or "status" not in fields:
        return {}
    return REQUEST | typed(renamed(fields, _NAMES)) | {"event.dataset": "caddy.access"}


PARSER = Parser(documents=dict.fromkeys(("request.remote_ip", "request.remote_addr"), translate))
