import pytest

from logwarden.detect.sigma.log_sources import log_sources, origin_of, value_of
from tests.parsers.reading import CLIENT, TIME, assert_fields, read, read_file

ENDS = {
    "ts": 1772445600.0,
    "uid": "C1",
    "id.orig_h": "10.0.0.5",
    "id.orig_p": 40100,
    "id.resp_h": CLIENT,
    "id.resp_p": 443,
}
CONNECTION = {
    "time": TIME,
    "event.dataset": "zeek.connection",
    "event.category": "network",
    "source.ip": "10.0.0.5",
    "source.port": 40100,
    "source.bytes": 900,
    "destination.ip": CLIENT,
    "destination.port": 443,
    "network.transport": "tcp",
    "zeek.connection.state": "SF",
}


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"proto": "tcp", "conn_state": "SF", "orig_ip_bytes": 900}, CONNECTION),
        (
            {"trans_id": 1, "query": "a.example", "qtype_name": "TXT", "rcode_name": "NXDOMAIN"},
            {"dns.question.name": "a.example", "dns.response_code": "NXDOMAIN"},
        ),
        (
            {"method": "GET", "host": "shop.example", "uri": "/a?b", "status_code": 404},
            {"event.dataset": "zeek.http", "url.path": "/a", "host.name": None},
        ),
        (
            {"note": "Scan::Port_Scan", "msg": "scanned 15 ports"},
            {"event.kind": "alert", "rule.name": "Scan::Port_Scan"},
        ),
        (
            {"auth_success": False, "auth_attempts": 3},
            {"event.category": "authentication", "event.outcome": "failure"},
        ),
        ({"auth_attempts": 0}, {"event.dataset": "zeek.ssh", "event.outcome": None}),
        ({"server_name": "a.example"}, {"tls.client.server_name": "a.example"}),
        ({"_path": "modbus", "func": "READ"}, {"event.dataset": "zeek.modbus"}),
    ],
)
def test_each_log_is_told_by_its_keys(record, expected):
    assert_fields(read(ENDS | record), expected)


def test_a_notice_needs_no_connection():
    notice = {"ts": 1772445600, "note": "Scan::Address_Scan", "src": CLIENT}

    assert_fields(read(notice), {"event.dataset": "zeek.notice", "source.ip": CLIENT})


def test_tab_separated_logs_give_the_same_fields_and_may_follow_each_other(tmp_path):
    ends, values = "\t".join(ENDS), "\t".join(map(str, ENDS.values()))
    types = "#types\ttime\tstring\taddr\tport\taddr\tport"

    connection, query = read_file(
        tmp_path,
        "#separator \\x09",
        "#path\tconn",
        f"#fields\t{ends}\tproto\tservice\tconn_state\torig_ip_bytes",
        f"{types}\tenum\tstring\tstring\tcount",
        f"{values}\ttcp\t-\tSF\t900",
        "#close\t2026-03-02-11-00-00",
        "#path\tdns",
        f"#fields\t{ends}\tquery\tanswers\trejected",
        f"{types}\tstring\tvector[string]\tbool",
        f"{values}\ta.example\tb,c\\x2cd\tF",
    )

    assert_fields(connection, CONNECTION | {"service": None})
    assert_fields(query, {"event.dataset": "zeek.dns", "answers": ["b", "c,d"], "rejected": False})


@pytest.mark.parametrize(
    "record",
    [
        ENDS | {"conn_state": "S0", "history": "S"},
        {
            "data_stream": {"dataset": "zeek.connection"},
            "destination": {"ip": CLIENT},
            "zeek": {"connection": {"state": "S0", "history": "S"}},
        },
    ],
)
def test_sigma_finds_its_names_in_the_record_and_in_the_shippers_document(record):
    fields = read(record)

    assert log_sources(origin_of(fields)) >= {"product:zeek", "service:conn"}
    found = [value_of(fields, name) for name in ("id.resp_h", "conn_state", "history")]
    assert found == [CLIENT, "S0", "S"]
