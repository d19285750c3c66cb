"""Beacons and uploads, which are told by their timing and by how rare their destination is."""

import random
from itertools import accumulate

import pytest

from tests.logs import ATTACKER, at

DAY = 86_400


def connection(seconds, source="10.0.0.66", sent=300):
    return {
        "@timestamp": at(seconds).isoformat(),
        "source": {"ip": source, "bytes": sent},
        "destination": {"ip": ATTACKER, "port": 443},
    }


@pytest.mark.parametrize(("interval", "jitter"), [(10, 0), (60, 0.1), (60, 0.25), (1800, 0.2)])
def test_a_beacon_is_found_through_its_jitter(scan, interval, jitter):
    rng = random.Random(1)
    times = accumulate(interval * rng.uniform(1 - jitter, 1 + jitter) for _ in range(80))

    result = scan(map(connection, times), "--no-llm")

    assert set(result.names) == {"Beacon-like calls"}
    (incident,) = result.incidents
    assert "Find your machine at 10.0.0.66" in str(incident)
    assert f"to {ATTACKER}" in incident["message"]


def test_calls_at_random_are_no_beacon(scan):
    rng = random.Random(1)
    times = accumulate(rng.expovariate(1 / 60) for _ in range(2000))

    assert scan(map(connection, times), "--no-llm").alerts == []


def test_a_service_that_many_machines_poll_is_no_beacon(scan):
    calls = [connection(60 * n + pc, f"10.0.0.{pc}") for n in range(40) for pc in range(1, 13)]

    assert scan(calls, "--no-llm").alerts == []


def test_a_nightly_backup_is_reported_only_while_its_destination_is_new(scan):
    backups = [connection(night * (DAY + 60), sent=10**10) for night in range(7)]

    result = scan(backups, "--no-llm")

    assert result.names == ["Unusual upload"] * 2


def test_a_servers_replies_are_no_upload(scan):
    reply = connection(0, sent=10**10)
    reply["source"]["port"], reply["destination"]["port"] = 443, 51000

    assert scan([reply], "--no-llm").alerts == []


def test_an_exception_for_one_destination_hides_no_other(rig, cli, tmp_path):
    def beacon(start, address):
        calls = (connection(start + 60 * n) for n in range(20))
        return [call | {"destination": {"ip": address, "port": 443}} for call in calls]

    rig.ingest(beacon(0, "198.51.100.1"))
    cli("backfill", "--from", "2026-03-02", "--no-llm")
    (alert,) = rig.documents("alerts")
    printed = cli("feedback", alert["logwarden"]["id"], "--false-positive").stdout
    (tmp_path / "exceptions.yml").write_text(printed)
    rig.ingest([*beacon(DAY, "198.51.100.1"), *beacon(DAY, ATTACKER)])

    cli("backfill", "--from", "2026-03-03", "--no-llm", "--exceptions", "exceptions.yml")

    destinations = sorted(each["destination"]["ip"] for each in rig.documents("alerts"))
    assert destinations == ["198.51.100.1", ATTACKER]
