"""Suricata's EVE JSON."""

from logwarden.normalize.layouts.renaming import renamed
from logwarden.records import Fields

_NAMES = {
    "@timestamp": ["timestamp"],
    "source.ip": ["src_ip"],
    "source.address": ["src_ip"],
    "source.port": ["src_port"],
    "destination.ip": ["dest_ip"],
    "destination.port": ["dest_port"],
    "url.original": ["http.url"],
    "url.domain": ["http.hostname"],
    "http.request.method": ["http.http_method"],
    "http.request.referrer": ["http.http_refer"],
    "http.response.status_code": ["http.status"],
    "user_agent.original": ["http.http_user_agent"],
    "dns.question.name": ["dns.rrname", "dns.queries.rrname"],
    "message": ["alert.signature", "event_type"],
    "rule.id": ["alert.signature_id"],
    "rule.name": ["alert.signature"],
    "event.severity": ["alert.severity"],
}


def translate(fields: Fields) -> Fields:
    kind = "alert" if "alert.signature" in fields else "event"
    return renamed(fields, _NAMES) | {"event.dataset": "suricata.eve", "event.kind": kind}
