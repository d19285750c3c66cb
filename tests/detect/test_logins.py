"""Attacks on logins, for any product."""

import json

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from tests.logs import ATTACKER, at, guesses, ssh

OFFICE = "198.51.100.7"
OSLO = {"country_iso_code": "NO", "location": {"lat": 59.9, "lon": 10.7}}
SINGAPORE = {"country_iso_code": "SG", "location": {"lat": 1.3, "lon": 103.8}}
HOUR, DAY = 3600, 86_400


def login(outcome, seconds=0, user="ana", address=ATTACKER, geo=None, **more):
    return {
        "@timestamp": at(seconds).isoformat(),
        "event": {"category": ["authentication"], "outcome": outcome, "dataset": "portal.log"},
        "user": {"name": user},
        "source": {"ip": address, "geo": geo},
    } | more


def severities(result):
    return {alert["rule"]["name"]: alert["event"]["severity"] for alert in result.alerts}


@pytest.mark.parametrize(
    ("failures", "rule"),
    [
        ([(3 * n, "ana", ATTACKER) for n in range(40)], "Password guessing"),
        ([(1200 * n, "ana", ATTACKER) for n in range(25)], "Password guessing"),
        ([(120 * n, f"user{n}", ATTACKER) for n in range(8)], "Password spraying"),
        ([(3000 * n, f"user{n}", ATTACKER) for n in range(14)], "Password spraying"),
        ([(n, "ana", f"203.0.113.{n}") for n in range(9)], "Distributed password guessing"),
        (
            [(n, f"user{n}", f"203.0.113.{n}") for n in range(25)],
            "Distributed password spraying",
        ),
        ([(n, "ana", None) for n in range(12)], "Password guessing from an unknown place"),
    ],
)
def test_fast_slow_and_spread_out_attacks_alert(scan, failures, rule):
    result = scan([login("failure", *each) for each in failures], "--no-llm")

    assert [name for name, level in severities(result).items() if level >= 47] == [rule]


@pytest.mark.parametrize("address", [lambda n: OFFICE, lambda n: f"198.51.100.{n}"])
def test_staff_who_each_mistype_and_then_get_in_raise_nothing(scan, address):
    attempts = [
        login(outcome, 10 * n + delay, f"user{n}", address(n))
        for n in range(30)
        for delay, outcome in ((0, "failure"), (4, "failure"), (8, "success"))
    ]

    assert scan(attempts, "--no-llm").alerts == []


def test_a_guesser_gains_nothing_by_logging_in_to_its_own_account_in_between(scan):
    attempts = [
        login(outcome, 2 * n + delay, user)
        for n in range(20)
        for delay, outcome, user in ((0, "failure", "ana"), (1, "success", "mine"))
    ]

    (alert,) = scan(attempts, "--no-llm").alerts

    assert (alert["rule"]["name"], alert["logwarden"]["count"]) == ("Password guessing", 20)


def test_a_device_that_gets_its_new_password_is_no_break_in(scan):
    stale = [login("failure", HOUR + n) for n in range(15)]

    familiar = scan([login("success"), *stale, login("success", HOUR + 60)], "--no-llm")
    unfamiliar = scan([*stale, login("success", HOUR + 60)], "--no-llm")

    assert familiar.names == ["Password guessing"]
    assert severities(unfamiliar)["Login after password guessing"] == 73


def test_a_device_that_fails_all_day_at_the_office_is_no_slow_attack(scan):
    staff = [login("success", n, f"user{n}", OFFICE) for n in range(3)]
    stale = [login("failure", HOUR + 1200 * n, "printer", OFFICE) for n in range(40)]

    assert (
        scan([*staff, *stale, login("success", 15 * HOUR, "new", OFFICE)], "--no-llm").alerts == []
    )


@pytest.mark.parametrize(("user", "is_a_break_in"), [("ana", True), ("bo", False)])
def test_slow_guessing_has_worked_if_that_account_then_logs_in(scan, user, is_a_break_in):
    attempts = [*(login("failure", 1200 * n) for n in range(25)), login("success", 30_000, user)]

    assert ("Login after password guessing" in scan(attempts, "--no-llm").names) == is_a_break_in


def test_a_login_in_the_same_second_as_the_last_guesses_does_not_cancel_them(scan):
    attempts = [*(login("failure", n // 6) for n in range(12)), login("success", 1)]

    assert "Login after password guessing" in scan(attempts, "--no-llm").names


def test_one_account_is_known_under_its_different_spellings(scan):
    spellings = ("Ana", "CORP\\ana", "ana@corp.example")
    failures = [login("failure", n, spellings[n % 3], f"203.0.113.{n}") for n in range(9)]

    assert scan(failures, "--no-llm").names == ["Distributed password guessing"]


def test_impossible_travel_offers_neither_address_for_blocking(scan):
    home, away = login("success", 0, "ana", OFFICE, OSLO), login("success", HOUR, geo=SINGAPORE)

    result = scan([home, away], "--no-llm")

    assert result.names == ["Impossible travel"]
    assert "Block" not in str(result.incidents)


def test_a_vpn_that_the_account_has_used_before_is_no_travel(scan):
    places = ((OFFICE, OSLO), (ATTACKER, SINGAPORE))
    earlier = [login("success", n * DAY // 2 + n, "ana", *it) for n, it in enumerate(places)]
    later = [login("success", 3 * DAY + n, "ana", *it) for n, it in enumerate(places)]

    assert scan(earlier + later, "--no-llm").alerts == []


def test_an_mmdb_file_locates_logins_that_the_shipper_did_not(scan, monkeypatch, tmp_path):
    database = MMDBWriter(database_type="City")
    for address, place in ((OFFICE, OSLO), (ATTACKER, SINGAPORE)):
        north, east = place["location"].values()
        location = {"latitude": north, "longitude": east}
        record = {"country": {"iso_code": place["country_iso_code"]}, "location": location}
        database.insert_network(IPSet([address]), record)
    database.to_db_file(str(tmp_path / "city.mmdb"))
    logins = [
        ssh("Accepted", n, "ana", it) for n, it in enumerate((OFFICE, ATTACKER, "2001:db8::1"))
    ]
    assert scan(logins, "--no-llm").alerts == []

    monkeypatch.setenv("LOGWARDEN_GEOIP", '["city.mmdb"]')
    assert scan(logins, "--no-llm").names == ["Impossible travel"]

    (tmp_path / "city.mmdb").write_text("not a database")
    assert "city.mmdb is not an MMDB file" in scan(logins, "--no-llm", status=2).output


@pytest.mark.parametrize(
    "name", ["43b8e379-cc6d-4c8b-8474-ec04457f357c", "Windows password guessing"]
)
def test_an_exception_for_a_former_rule_hides_only_that_products_logins(scan, tmp_path, name):
    (tmp_path / "exceptions.yml").write_text(f"- {{reason: scanner, rule: {name}}}")
    data = {"TargetUserName": "ana", "IpAddress": "10.0.0.66"}
    windows = [
        {"@timestamp": at(n).isoformat()}
        | {"winlog": {"channel": "Security", "event_id": 4625, "event_data": data}}
        for n in range(30)
    ]

    result = scan([*windows, *guesses(6)], "--no-llm", "--exceptions", "exceptions.yml")

    assert [alert["source"]["ip"] for alert in result.alerts] == [ATTACKER]
    assert "not loaded" not in result.output


def entra(code, seconds, user, address=OFFICE):
    names = {"userPrincipalName": f"{user}@corp.example", "ipAddress": address}
    return names | {"createdDateTime": at(seconds).isoformat(), "status": {"errorCode": code}}


def test_entras_prompts_are_no_wrong_passwords(scan):
    steps = ((0, 50074), (40, 50140), (45, 0), (50, 700082))
    morning = [entra(code, 5 * n + delay, f"user{n}") for n in range(40) for delay, code in steps]

    assert scan(morning, "--no-llm").alerts == []


def test_a_sprayer_that_only_the_second_factor_stops_has_found_a_password(scan):
    spray = [entra(50126, n, f"user{n}", ATTACKER) for n in range(8)]

    (incident,) = scan([*spray, entra(50076, 9, "mia", ATTACKER)], "--no-llm").incidents

    assert incident["event"]["severity"] == 73
    assert incident["logwarden"]["actions"][0].startswith("Lock mia or change the password")


@pytest.mark.parametrize(
    ("code", "user", "status"),
    [(4769, "ana", "0x20"), (4771, "ana", "0x17"), (4625, "PC7$", "0x1")],
)
def test_windows_tickets_passwords_and_machines_that_ran_out_are_no_guesses(
    scan, code, user, status
):
    data = {"TargetUserName": user, "IpAddress": "10.0.0.66", "Status": status}
    winlog = {"channel": "Security", "event_id": code, "event_data": data}

    result = scan([login("failure", n, user, "10.0.0.66", winlog=winlog) for n in range(20)])

    assert result.alerts == []


def test_of_a_distributed_attack_on_root_the_address_that_got_in_is_named(scan):
    failures = [ssh(seconds=n, address=f"203.0.{n}.9") for n in range(25)]

    (incident,) = scan([*failures, ssh("Accepted", 60, address=OFFICE)], "--no-llm").incidents

    ours = incident["logwarden"]
    assert ours["indicators"] == [{"type": "ip", "value": OFFICE}]
    assert ours["timeline"][-1]["time"] == "2026-03-02T10:01:00.000Z"


def test_neither_a_victims_phone_nor_a_colleague_who_mistypes_is_offered_for_blocking(scan):
    push = {
        "eventType": "user.mfa.okta_verify.deny_push",
        "actor": {"alternateId": "bo@corp.example"},
    }
    denials = [
        push | {"published": at(n).isoformat(), "client.ipAddress": OFFICE} for n in range(6)
    ]
    typos = [login("success"), *(login("failure", HOUR + n) for n in range(6))]

    incidents = scan([*denials, *typos], "--no-llm").incidents

    assert [each["logwarden"].get("indicators", []) for each in incidents] == [[], []]


def test_a_field_map_can_say_that_a_sources_events_are_logins(scan, monkeypatch):
    fields = {"@timestamp": "t", "source.ip": "woher", "user.name": "wer", "event.outcome": "wie"}
    field_map = {
        "source": "input*",
        "fields": fields,
        "values": {"event.category": "authentication"},
    }
    monkeypatch.setenv("LOGWARDEN_FIELD_MAPS", json.dumps([field_map]))

    rows = [
        {"t": at(n).isoformat(), "woher": ATTACKER, "wer": "ana", "wie": "Denied"} for n in range(6)
    ]

    assert scan(rows, "--no-llm").names == ["Password guessing"]
