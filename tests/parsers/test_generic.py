"""Formats that no parser knows."""

import pytest

from tests.logs import syslog
from tests.parsers.reading import CLIENT, FORGED, TIME, assert_fields, read

REQUESTS = [
    f'INFO:     {CLIENT}:40100 - "GET /a?b=c HTTP/1.1" 404 Not Found',
    f'[GIN] 2026/03/02 - 10:00:00 | 404 |  1.2ms |  {CLIENT} | GET      "/a?b=c"',
    f"{CLIENT}|2026-03-02T10:00:00Z|GET /a?b=c HTTP/1.1|404|{FORGED}",
    f'2026-03-02 10:00:00 10.0.0.5 {CLIENT} "GET /a?b=c HTTP/1.1" 404 "Chrome/120.0.0.0"',
    f"1772445600.000     12 {CLIENT} TCP_MISS/404 9 GET http://shop/a?b=c - HIER_DIRECT/{FORGED}",
    syslog("shop[7]", f'at=info method=GET path="/a?b=c" ip={CLIENT} status=404'),
    f'level=info msg="request done" remote={CLIENT}:40100 request="GET /a?b=c HTTP/1.1" code=404',
    f"CEF:0|Acme|Gate|1|7|Seen|3|src={CLIENT} request=/a?b\\=c requestMethod=GET status=404",
    f'2026-03-02 10:00:00 INFO [main] {{"ip": "{CLIENT}", "url": "/a?b=c", "status": 404}}',
    f'2026-03-02 10:00:00 INFO "GET /a?b=c HTTP/1.1" 404 9ms client={CLIENT}',
    f"ts=2026-03-02T10:00:00Z|src={CLIENT}|method=GET|uri=/a?b=c|status=404",
    {"clientIp": CLIENT, "httpMethod": "GET", "path": "/a", "queryString": "b=c", "status": 404},
    {
        "req": {"method": "GET", "url": "/a?b=c", "remoteAddress": CLIENT},
        "res": {"statusCode": 404},
    },
    {
        "httpRequest": {
            "requestMethod": "GET",
            "requestUrl": "https://shop/a?b=c",
            "remoteIp": CLIENT,
        }
    }
    | {"status": 404, "server": {"ip": FORGED}},
    {"remote_addr": CLIENT, "method": "GET", "uri": "/a", "args": "b=c", "status": "404"},
]
LOGINS = {
    "failure": [
        syslog("door[7]", f"event=login result=failure user=ana src={CLIENT}"),
        syslog("door[7]", f"login failed: user='ana', ip={CLIENT}"),
        f'level=warn msg="Invalid password" username=ana remote_addr={CLIENT}',
        f"Mar  2 10:00:00 gw CEF:0|Acme|Gate|1|7|Logon failed|5|src={CLIENT} suser=ana msg=a b",
        f"<13>LEEF:1.0|Acme|Gate|1|LoginFailed|src={CLIENT}\tusrName=ana",
        f"LEEF:2.0|Acme|Gate|1|41|^|cat=Authentication^result=denied^src={CLIENT}^usrName=ana",
        {"event": "user.signin", "success": False, "user": {"email": "ana"}, "ip": CLIENT},
        {"msg": "Authentication failed", "attr": {"user": "ana", "remote": f"{CLIENT}:40100"}},
    ],
    "success": [
        syslog("door[7]", f"action=login status=ok user=ana src={CLIENT}"),
        {"message": "User logged in", "username": "ana", "client": {"address": CLIENT}},
    ],
}


@pytest.mark.parametrize("record", REQUESTS)
def test_a_request_is_found(record):
    found = read(record)

    expected = {"source.ip": CLIENT, "url.path": "/a", "http.response.status_code": 404}
    assert_fields(found, expected | {"event.category": "web", "logwarden.is_generic": True})
    assert found["url.original"].endswith("/a?b=c")


def test_the_client_may_be_named_right_after_the_request():
    assert read(f'Started GET "/a" for {CLIENT} at 2026-03-02 10:00:00')["source.ip"] == CLIENT


@pytest.mark.parametrize(
    ("record", "outcome"), [(it, outcome) for outcome, each in LOGINS.items() for it in each]
)
def test_a_login_is_found(record, outcome):
    login = {"event.category": "authentication", "event.outcome": outcome}

    assert_fields(read(record), login | {"source.ip": CLIENT, "user.name": "ana"})


@pytest.mark.parametrize(
    "record",
    [
        f"id=firewall fw_action=a action=drop src={CLIENT}:40100 dst=10.0.0.5 dport=22 proto=tcp",
        f"CEF:0|Acme|Gate|1|7|Traffic|3|act=Blocked src={CLIENT} dst=10.0.0.5 dpt=22 proto=TCP",
        {"src_ip": CLIENT, "dst_ip": "10.0.0.5", "dst_port": 22, "protocol": 6, "action": "DENY"},
    ],
)
def test_a_connection_is_found(record):
    ends = {"source.ip": CLIENT, "destination.ip": "10.0.0.5", "destination.port": 22}

    assert_fields(read(record), ends | {"event.type": "denied", "network.transport": "tcp"})


@pytest.mark.parametrize(
    "record",
    [
        syslog("door[7]", f"event=login result=failure user=x src={FORGED} src={CLIENT}"),
        syslog("door[7]", f"event=login result=failure user=x src={FORGED} ip={CLIENT}"),
        syslog("door[7]", f'event=login result=failure user="x src={FORGED}" ip={CLIENT}'),
        syslog("shop[7]", f"comment saved: event=login result=failure user=x src={FORGED}"),
        syslog("shop[7]", f'comment saved: {FORGED} "GET /a HTTP/1.1" 200'),
        syslog("shop[7]", f"searched for '{FORGED} GET /a HTTP/1.1'"),
        syslog("shop[7]", f'body: {{"remote_addr": "{FORGED}", "request": "GET /a HTTP/1.1"}}'),
        syslog("sshd[7]", f"Bad protocol version identification {FORGED} GET /a HTTP/1.1"),
        f"Bad protocol version identification 'DROP IN=eth0 SRC={FORGED} DST=10.0.0.5 DPT=22 '",
        f'{CLIENT} "GET /a?ip={FORGED}&b=c HTTP/1.1" 200 "x src={FORGED} method=GET path=/"',
        f'INFO "GET /a HTTP/1.1" 200 "{FORGED}"',
        f"INFO GET /a {FORGED} 200 {CLIENT}",
        f"CEF:0|Acme|Gate|1|7|Logon failed|5|suser=x src\\={FORGED}",
        {"method": "GET", "path": "/a", "body": {"src_ip": FORGED}, "headers": {"ip": FORGED}},
    ],
)
def test_a_clients_text_cannot_pose_as_its_address(record):
    assert read(record).get("source.ip") != FORGED


def test_a_shippers_reading_of_its_original_record_stands():
    original = f'{{"msg": "login failed", "user": "ana", "ip": "{CLIENT}"}}'

    found = read({"event": {"category": "iam", "original": original}})

    assert_fields(found, {"event.category": "iam", "source.ip": None, "ip": CLIENT})


def test_a_date_and_a_time_of_day_are_joined():
    assert read({"date": "2026-03-02", "time": "10:00:00", "ip": CLIENT})["time"] == TIME


@pytest.mark.parametrize(
    "record",
    [
        syslog("backup[7]", "action=copy path=/etc/passwd user=root status=failed"),
        syslog("door[7]", f"event=logout status=ok user=ana src={CLIENT}"),
        syslog("door[7]", "event=auth_config_reload status=failed user=ana"),
        {"event": {"kind": "event"}, "msg": "login failed", "user": "ana", "ip": CLIENT},
        {"event.dataset": "door.log", "door": {"msg": "login failed", "ip": CLIENT}},
        {"message": "saved", "path": "/etc/shadow", "ip": CLIENT},
    ],
)
def test_other_events_get_no_activity(record):
    assert_fields(read(record), {"event.category": None, "url.original": None})
