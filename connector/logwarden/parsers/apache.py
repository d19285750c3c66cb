"""Apache's error log, in the layouts of 2.2 and 2.4."""

import re

from logwarden.core.addresses import as_ip, source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# [Thu Jun 27 06:58:09.169510 2019] [core:error] [pid 15934] [client 192.0.2.7:12345] AH00126: ...
_HEAD = re.compile(
    r"\[(\w{3} \w{3} [ \d]\d [\d:.]++ \d{4})\] \[(?:\w*+:)?(\w++)\] "
    r"(?:\[pid (\d{1,10})[^\]]*+\] )?(?:\[(?:client|remote) ([^\]\s]++)\] )?"
)


def parse(line: str) -> Fields | None:
    head = _HEAD.match(line)
    if not head:
        return None
    stamp, level, pid, client = head.groups()
    fields: Fields = {
        "@timestamp": stamp,
        "event.dataset": "apache.error",
        "log.level": level,
        "message": line[head.end() :],
    }
    if pid:
        fields["process.pid"] = int(pid)
    if client:
        # Only 2.4 logs a process id, and with it the client's port, even after an IPv6 address.
        address, _, port = client.rpartition(":")
        has_port = pid and as_ip(address) and port.isdecimal() and len(port) <= 5
        fields |= source_fields(address, port) if has_port else source_fields(client)
    return fields


PARSER = Parser(line=parse, line_starts="[", order=1)
