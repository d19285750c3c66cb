"""One case for each format and layout. The lines follow each program's own format."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logwarden.core.clock import as_iso
from tests.logs import request, ssh, syslog
from tests.parsers.test_normalize import event, one_line

AUDIT = "msg=audit(1772445600.000:7):"
FAILED = "Failed password for root from 192.0.2.7 port 4022 ssh2"
EVE = {
    "timestamp": "2026-03-02T11:00:00.000000+0100",
    "flow_id": 1,
    "src_ip": "192.0.2.7",
    "dest_port": 80,
    "alert": {"signature": "ET SCAN", "severity": 2},
    "http": {"url": "/a?b", "status": 404},
}
EVE_FIELDS = {
    "event.kind": "alert",
    "rule.name": "ET SCAN",
    "url.path": "/a",
    "destination.port": 80,
}
SSH_FIELDS = {"source.ip": "192.0.2.7", "user.name": "root", "system.auth.ssh.event": "Failed"}
TIME = {"@timestamp": "2026-03-02T10:00:00Z"}

CASES = {
    "nginx error": (
        '2026/03/02 10:00:00 [error] 5#0: *1 open() failed, client: ::1, server: a, request: "GET /x HTTP/1.1"',
        {"source.ip": "::1", "url.original": "/x", "log.level": "error"},
    ),
    "apache error": (
        "[Mon Mar 02 10:00:00.000000 2026] [core:error] [pid 9] [client 2001:db8::7:5150] AH00126: no",
        {"source.ip": "2001:db8::7", "source.port": 5150, "message": "AH00126: no"},
    ),
    "auditd arguments": (
        f'node=db01 type=EXECVE {AUDIT} argc=3 a0="sh" a1="-c" a2_len=8 a2[0]=696420 a2[1]=2D75',
        {"process.command_line": "sh -c id -u", "host.name": "db01", "auditd.log.a1": "-c"},
    ),
    "auditd login": (
        f"type=USER_AUTH {AUDIT} pid=1 msg='op=PAM:auth acct=\"ana\" addr=192.0.2.7 res=failed'",
        {"user.name": "ana", "source.ip": "192.0.2.7", "event.outcome": "failure"},
    ),
    "audit through the kernel": (
        syslog("kernel", "[9.1] audit: type=1327 audit(1772445600.000:7): proctitle=6964002D75"),
        {"process.command_line": "id -u"},
    ),
    "iptables": (
        syslog(
            "kernel", "DROP IN=eth0 SRC=192.0.2.7 DST=10.0.0.5 PROTO=ICMP [SRC=10.0.0.5 DPT=9 ]"
        ),
        {"source.ip": "192.0.2.7", "event.type": "denied", "network.transport": "icmp"},
    ),
    "fast alert": (
        "03/02/2026-10:00:00.000000  [**] [1:77:1] ET SCAN [**] [Priority: 2] {TCP} ::1:5 -> ::2:80",
        {"rule.name": "ET SCAN", "source.ip": "::1", "destination.port": 80, "event.severity": 2},
    ),
    "nginx json": (
        {
            "time_local": "02/Mar/2026:10:00:00 +0000",
            "remote_addr": "::ffff:192.0.2.7",
            "request": "GET /a?b HTTP/2",
        },
        {"source.ip": "192.0.2.7", "url.original": "/a?b"},
    ),
    "eve": (EVE, EVE_FIELDS),
    "eve shipped as text": ({"message": json.dumps(EVE)}, EVE_FIELDS),
    "journald": (
        {
            "__REALTIME_TIMESTAMP": "1772445600000000",
            "_COMM": "sshd",
            "MESSAGE": [*FAILED.encode()],
        },
        SSH_FIELDS,
    ),
    "cloudtrail": (
        {
            "eventTime": "2026-03-02T10:00:00Z",
            "eventSource": "signin.amazonaws.com",
            "eventName": "ConsoleLogin",
            "sourceIPAddress": "192.0.2.7",
            "userIdentity": {"userName": "ana"},
            "responseElements": {"ConsoleLogin": "Failure"},
        },
        {"source.ip": "192.0.2.7", "user.name": "ana", "event.outcome": "failure"},
    ),
    "wazuh": (
        {"rule": {"level": 5, "description": "sshd"}, "full_log": ssh(address="192.0.2.7")},
        SSH_FIELDS | {"event.kind": "alert", "host.name": "web01"},
    ),
    "wazuh windows": (
        {
            **TIME,
            "rule": {"level": 3},
            "data.win": {"system": {"channel": "Security"}, "eventdata": {"commandLine": "a\\\\b"}},
        },
        {"process.command_line": "a\\b", "host.os.type": "windows"},
    ),
    "winlogbeat": (
        {
            **TIME,
            "winlog": {
                "channel": "Security",
                "event_id": 4625,
                "event_data": {"SubjectUserName": "PC$", "TargetUserName": "ana", "IpAddress": "-"},
            },
        },
        {"event.code": "4625", "user.name": "ana", "event.outcome": "failure"},
    ),
    "filebeat without the header": (
        {**TIME, "process.name": "sshd", "message": FAILED},
        SSH_FIELDS,
    ),
    "agent without a message": (
        {**TIME, "url": {"path": "/a", "query": "b=1"}, "source": {"address": "192.0.2.7"}},
        {"url.original": "/a?b=1", "source.ip": "192.0.2.7"},
    ),
    "logstash": (
        {**TIME, "host": "collector", "message": ssh(address="192.0.2.7")},
        {"host.name": "web01"},
    ),
    "coloured": (f"\x1b[32m{request('/a')}\x1b[0m", {"source.ip": "203.0.113.9"}),
}


@pytest.mark.parametrize("name", CASES)
def test_fields_and_time_are_found(name):
    record, expected = CASES[name]

    found = event(record)

    assert {field: found.fields.get(field) for field in expected} == expected
    assert as_iso(found.time) == "2026-03-02T10:00:00.000Z"


lines = st.sampled_from([ssh(), *(line for line, _ in CASES.values() if isinstance(line, str))])


@given(lines, st.integers(0, 120), st.integers(0, 9), one_line)
def test_a_damaged_line_is_still_an_event(line, start, length, noise):
    damaged = line[:start] + noise + line[start + length :]

    assert event(damaged).text == damaged


def test_a_field_map_applies_to_its_source_alone(scan, tmp_path):
    maps = "field_maps: [{source: '%s', fields: {source.ip: peer, url.original: req.target}}]"
    document = {"peer": "192.0.2.7", "req": {"target": "/a?b=<script>"}}

    (tmp_path / "c.yml").write_text(maps % "input*")
    assert scan([document], "--config", "c.yml").alerts[0]["source"]["ip"] == "192.0.2.7"
    (tmp_path / "c.yml").write_text(maps % "other*")
    assert scan([document], "--config", "c.yml").alerts == []
