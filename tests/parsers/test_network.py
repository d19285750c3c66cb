"""Firewalls, flow records and DNS servers."""

import pytest

from tests.logs import syslog
from tests.parsers.reading import CLIENT, FORGED, TIME, assert_fields, read, read_file

FORTIGATE = 'date=2026-03-02 time=11:00:00 devname="fw1" logid="0000000013" type="{}" tz="+0100"'
ENDS = f"srcip={CLIENT} srcport=40100 dstip=10.0.0.5 dstport=22 proto=6"
FLOW = f"2 111122223333 eni-0a1b {CLIENT} 10.0.0.5 40100 22 6 1 60 1772445600 1772445660"
PACKET = f"in,4,0x0,,64,1,0,DF,6,tcp,60,{CLIENT},10.0.0.5,40100,22,0,S,1,,1024,,"
OUTSIDE, INSIDE = f"outside:{CLIENT}/40100", "inside:10.0.0.5/22"
CONNECTION = {
    "time": TIME,
    "event.category": "network",
    "source.ip": CLIENT,
    "source.port": 40100,
    "destination.ip": "10.0.0.5",
    "destination.port": 22,
    "network.transport": "tcp",
}


def asa(message_id, text):
    return f"<166>Mar 02 2026 10:00:00 fw1 : %ASA-6-{message_id}: {text}"


ALLOWED = [
    asa(302013, f"Built inbound TCP connection 7 for {OUTSIDE} ({FORGED}/1)(a\\b) to {INSIDE}"),
    asa(302013, f"Built outbound TCP connection 7 for {INSIDE} (10.0.0.5/22) to {OUTSIDE}"),
    asa(106100, f"access-list a permitted tcp dc/{CLIENT}(40100) -> lan1/10.0.0.5(22) hit-cnt 1"),
    f'<189>{FORTIGATE.format("traffic")} {ENDS} action="close"',
    syslog("filterlog[7]", f"5,,,1000000103,em0,match,pass,{PACKET}"),
    f"{FLOW} ACCEPT OK",
]
DENIED = [
    asa(106023, f'Deny tcp src {OUTSIDE} dst {INSIDE} by access-group "a"'),
    asa(106001, f"Inbound TCP connection denied from {CLIENT}/40100 to 10.0.0.5/22 flags SYN"),
    asa(710003, f"TCP access denied by ACL from {CLIENT}/40100 to {INSIDE}"),
    f'Mar  2 10:00:00 10.0.0.1 {FORTIGATE.format("traffic")} {ENDS} action="deny"',
    f"<134>Mar  2 10:00:00 filterlog: 5,,,1000000103,em0,match,block,{PACKET}",
    f"{FLOW} REJECT OK",
    f"Mar  2 10:00:00 g [UFW BLOCK] IN=a OUT= SRC={CLIENT} DST=10.0.0.5 PROTO=TCP SPT=40100 DPT=22",
]


@pytest.mark.parametrize("line", ALLOWED + DENIED)
def test_a_connection_has_its_ends_and_whether_it_was_denied(line):
    assert_fields(read(line), CONNECTION | {"event.type": "denied" if line in DENIED else None})


@pytest.mark.parametrize(
    "line",
    [
        asa(106023, "Deny udp src out:2001:db8::7/1 dst dc:2001:db8::5/53 by access-group"),
        asa(106006, "Deny inbound UDP from 2001:db8::7/1 to 2001:db8::5/53 on interface a"),
        syslog(
            "filterlog",
            "5,,,1,em0,match,block,in,6,0x00,0x0,1,UDP,17,9,2001:db8::7,2001:db8::5,1,53",
        ),
    ],
)
def test_ipv6_connections_are_read(line):
    ends = {"source.ip": "2001:db8::7", "destination.ip": "2001:db8::5", "destination.port": 53}

    assert_fields(read(line), ends | {"network.transport": "udp"})


def test_vpc_flow_logs_may_name_their_columns(tmp_path):
    header = "start action dstaddr dstport srcaddr srcport protocol bytes"

    (found,) = read_file(tmp_path, header, f"1772445600 REJECT 10.0.0.5 22 {CLIENT} 40100 6 60")

    assert_fields(found, CONNECTION | {"event.type": "denied", "source.bytes": 60})


def test_suricatas_flow_is_dated_by_its_start():
    ends = {"src_ip": CLIENT, "src_port": 40100, "dest_ip": "10.0.0.5", "dest_port": 22}
    record = {"timestamp": "2026-03-02T10:09:00Z", "flow_id": 1, "event_type": "flow"}

    found = read(record | ends | {"proto": "TCP", "flow": {"start": TIME, "bytes_toserver": 9}})

    assert_fields(found, CONNECTION | {"source.bytes": 9})


@pytest.mark.parametrize(
    ("values", "outcome"),
    [
        (f'action="ssl-login-fail" remip={CLIENT}', "failure"),
        (f'action="login" status="failed" srcip={CLIENT}', "failure"),
        (f'action="tunnel-up" tunneltype="ssl-web" remip={CLIENT}', "success"),
    ],
)
def test_fortigates_logins_are_read(values, outcome):
    found = read(f'{FORTIGATE.format("event")} {values} user="a\\" srcip={FORGED}"')

    assert_fields(found, {"event.outcome": outcome, "source.ip": CLIENT})


@pytest.mark.parametrize(
    "line",
    [
        syslog("named[7]", f"client @0x7f {CLIENT}#1 (a.example): query: a.example IN TXT + (::1)"),
        f"02-Mar-2026 10:00:00.000 queries: client {CLIENT}#1: view x: query: a.example IN TXT",
        syslog("dnsmasq[7]", f"query[TXT] a.example from {CLIENT}"),
        f"Mar  2 10:00:00 dnsmasq[7]: 41 {CLIENT}/40100 query[TXT] a.example from {CLIENT}",
        syslog("unbound", f"[7:0] info: {CLIENT} a.example. TXT IN"),
        f"[1772445600] unbound[7:0] reply: {CLIENT} a.example. TXT IN NXDOMAIN 0.01 0 105",
        f'{FORTIGATE.format("utm")} {ENDS} qname="a.example" qtype="TXT"',
    ],
)
def test_a_dns_query_has_its_client_name_and_type(line):
    question = {"dns.question.name": "a.example", "dns.question.type": "TXT"}

    assert_fields(read(line), question | {"source.ip": CLIENT, "time": TIME})
