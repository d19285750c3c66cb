"""Apache's error log, in the layouts of 2.2 and 2.4, and its ssl_request_log."""

import re

from logwarden.core.addresses import as_ip, source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.access_log import QUOTED
from logwarden.parsers.activities import FAILED_LOGIN, REQUEST, matching

# [Thu Jun 27 06:58:09.169510 2019] [core:error] [pid 15934] [client 192.0.2.7:12345] AH00126: ...
_HEAD = re.compile(
    r"\[(\w{3} \w{3} [ \d]\d [\d:.]++ \d{4})\] \[(?:\w*+:)?(\w++)\] "
    r"(?:\[pid (\d{1,10})[^\]]*+\] )?(?:\[(?:client|remote) ([^\]\s]++)\] )?"
)

# AH01617: user ana: authentication failure for "/staff/": Password Mismatch
_REFUSAL = r"^(?:AH\d{5}: |Digest: )?user "
_parse_refusal = matching(
    (
        FAILED_LOGIN,
        rf"{_REFUSAL}`?(?P<user>.*?)'?"
        r"(?:: authentication failure for |: password mismatch|(?: in realm `[^']*+')? not found)",
    )
)
# [04/Mar/2024:06:59:52 +0000] 192.0.2.7 TLSv1.3 TLS_AES_256_GCM_SHA384 "GET /a HTTP/1.1" 981
_parse_tls_request = matching(
    (
        REQUEST,
        r"\[(?P<time>\d\d/[^\]]++)\] (?P<source>\S++) (?:TLS\S++|SSL\S++|-) \S++ "
        rf'"(?P<request>{QUOTED})" (?P<size>\S++)',
    )
)


def parse(line: str) -> Fields | None:
    head = _HEAD.match(line)
    if not head:
        return _parse_tls_request(line)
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
    return fields | (_parse_refusal(fields["message"]) or {})


PARSER = Parser(
    line=parse,
    line_starts="[",
    order=1,
    programs={r"^\[(\w{3} \w{3} |\d\d/)": parse, r"^AH\d{5}: user ": _parse_refusal},
)
