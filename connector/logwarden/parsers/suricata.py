"""Suricata's EVE JSON, and the one-line alerts of Suricata and Snort."""

import calendar
import re

from logwarden.core.addresses import as_ip
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import CONNECTION, DENIED, DNS_QUERY, REQUEST
from logwarden.parsers.ecs import renamed

# 03/04/2020-18:35:55.256520  [**] [1:2100498:7] GPL ATTACK_RESPONSE id check returned root [**]
#     [Classification: Potentially Bad Traffic] [Priority: 2] {TCP} 10.0.0.2:36844 -> 10.0.0.1:9952
# Snort leaves the year out or writes two digits of it, and over syslog it has no time or stars.
_TIME = re.compile(r"(0[1-9]|1[0-2])/(\d\d)(?:/(\d\d|\d{4}))?-([\d:.]++) ++")
_ALERT = re.compile(
    r'(?:\[\w++\] )?(?:\[\*\*\] )?\[\d++:(\d++):\d++\]:? "?(.{1,300}?)"? (?:\[\*\*\] )?'
    r"(?:\[Classification: [^\]]*+\] )?\[Priority: (\d)\]:? (?:\[AppID: [^\]]*+\] )?(?:<[^>]*+> )?"
    r"\{[^}]*+\} (\S{1,52}) -> (\S{1,52})"
)

_NAMES = {
    "@timestamp": ["timestamp"],
    "source.ip": ["src_ip"],
    "source.address": ["src_ip"],
    "source.port": ["src_port"],
    "destination.ip": ["dest_ip"],
    "destination.port": ["dest_port"],
    "network.transport": ["proto"],
    "source.bytes": ["flow.bytes_toserver"],
    "destination.bytes": ["flow.bytes_toclient"],
    "url.original": ["http.url"],
    "url.domain": ["http.hostname"],
    "http.request.method": ["http.http_method"],
    "http.request.referrer": ["http.http_refer"],
    "http.response.status_code": ["http.status"],
    "user_agent.original": ["http.http_user_agent"],
    "dns.question.name": ["dns.rrname", "dns.queries.rrname"],
    "dns.question.type": ["dns.rrtype", "dns.queries.rrtype"],
    "dns.response_code": ["dns.rcode"],
    "message": ["alert.signature", "event_type"],
    "rule.id": ["alert.signature_id"],
    "rule.name": ["alert.signature"],
    "event.severity": ["alert.severity"],
}
_ACTIVITIES = {"flow": CONNECTION, "drop": DENIED, "dns": DNS_QUERY, "http": REQUEST}


def parse_line(line: str) -> Fields | None:
    if not ((stamp := _TIME.match(line)) and (fields := parse_alert(line[stamp.end() :]))):
        return None
    month, day, year, time = stamp.groups()
    if not year:  # written as syslog does, for which the clock supplies the year
        return fields | {"@timestamp": f"{calendar.month_abbr[int(month)]} {day} {time}"}
    return fields | {"@timestamp": f"{year if year[2:] else '20' + year}-{month}-{day}T{time}"}


def parse_alert(text: str) -> Fields | None:
    if not (found := _ALERT.match(text)):
        return None
    rule_id, name, priority, source, destination = found.groups()
    fields: Fields = {
        "message": name,
        "event.dataset": "suricata.fast",
        "event.kind": "alert",
        "event.severity": int(priority),
        "rule.id": rule_id,
        "rule.name": name,
    }
    for side, end in (("source", source), ("destination", destination)):
        address, _, port = end.rpartition(":")
        has_port = port.isdecimal() and as_ip(address)
        if ip := as_ip(address if has_port else end):
            fields[f"{side}.ip"] = ip
        if has_port:
            fields[f"{side}.port"] = int(port)
    return fields


def translate(fields: Fields) -> Fields:
    kind = "alert" if "alert.signature" in fields else "event"
    found = renamed(fields, _NAMES) | {"event.dataset": "suricata.eve", "event.kind": kind}
    if "network.transport" in found:
        found["network.transport"] = str(found["network.transport"]).lower()
    if "flow.start" in fields and kind == "event":  # a flow is logged when it times out
        found["@timestamp"] = fields["flow.start"]
    return found | _ACTIVITIES.get(str(fields.get("event_type")), {})


PARSER = Parser(
    line=parse_line,
    line_starts="01",
    order=1,
    programs={"snort": parse_alert, "suricata": parse_alert},
    documents={"flow_id": translate, "alert.signature": translate},
)
