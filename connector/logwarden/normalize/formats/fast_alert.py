"""The one-line alerts of Suricata and Snort."""

import re

from logwarden.normalize.addresses import as_ip, source_fields
from logwarden.records import Fields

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
