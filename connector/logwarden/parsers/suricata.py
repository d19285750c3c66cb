"""Suricata's EVE JSON, and the one-line alerts of Suricata and Snort."""

import re

from logwarden.core.addresses import as_ip, source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

# 03/04/2020-18:35:55.256520  [**] [1:2100498:7] GPL ATTACK_RESPONSE id check returned root [**]
#     [Classification: Potentially Bad Traffic] [Priority: 2] {TCP} 10.0.0.2:36844 -> 10.0.0.1:9952
_LINE = re.compile(
    r"(\d\d)/(\d\d)/(\d{4})-([\d:.]++) ++(?:\[\w++\] )?\[\*\*\] \[\d++:(\d++):\d++\] "
    r"(.{1,300}?) \[\*\*\] (?:\[Classification: [^\]]*+\] )?\[Priority: (\d)\] "
    r"\{[^}]*+\} (\S{1,45}):(\d{1,5}) -> (\S{1,45}):(\d{1,5})"
)


def parse(line: str) -> Fields | None:
    found = _LINE.match(line)
    if not found:
        return None
    month, day, year, time, rule_id, name, priority, source, port, target, target_port = (
        found.groups()
    )
    return source_fields(source, port) | {
        "@timestamp": f"{year}-{month}-{day}T{time}",
        "message": name,
        "event.dataset": "suricata.fast",
        "event.kind": "alert",
        "event.severity": int(priority),
        "rule.id": rule_id,
        "rule.name": name,
        **({"destination.ip": ip} if (ip := as_ip(target)) else {}),
        "destination.port": int(target_port),
    }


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


PARSER = Parser(line=parse, line_starts="012", order=1, documents={"flow_id": translate})
