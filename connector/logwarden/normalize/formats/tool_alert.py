"""A security tool's alert, forwarded as nothing but the tool's name and the alert's."""

import re

from logwarden.records import Fields

# Wazuh: sshd: authentication failed.
_LINE = re.compile(r"(AMiner|Falco|OSSEC|Snort|Suricata|Wazuh|Zeek): (.{1,300})")


def parse(line: str) -> Fields | None:
    found = _LINE.fullmatch(line)
    if not found:
        return None
    return {
        "message": line,
        "event.dataset": f"{found[1].lower()}.alerts",
        "event.kind": "alert",
        "rule.name": found[2],
    }
