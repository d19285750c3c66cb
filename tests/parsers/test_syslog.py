"""Syslog headers, and the times in them."""

from zoneinfo import ZoneInfo

import pytest

from logwarden.core.clock import Clock, as_iso
from logwarden.parsers.normalizer import Normalizer
from tests.parsers.reading import CLIENT, TIME, assert_fields, read, read_file

FAILED = f"Failed password for root from {CLIENT} port 40100 ssh2"
BERLIN = ZoneInfo("Europe/Berlin")

HEADERS = [
    "Mar  2 10:00:00 web01 auth.info sshd[7]:",
    "Mar  2 10:00:00 <auth.info> web01 sshd[7]:",
    "Mar  2 10:00:00 web01 auth|security:info sshd[7]:",
    "Mar  2 10:00:00 web01 sshd[7]: [ID 800047 auth.info]",
    "Mar  2 10:00:00 <4.6> web01/10.0.0.5 sshd[7]:",
    "Mar  2 10:00:00 web01 auth info sshd[7]:",
    "Mar  2 10:00:00 web01 [auth.info] sshd[7]",
    "2026 Mar  2 10:00:00 web01 sshd[7]:",
    "2 Mar 10:00:00 web01 sshd[7]:",
    "Mar  2 10:00:00 2026 web01 sshd[7]:",
    "<38>Mar 02 2026 11:00:00 CET web01 sshd[7]:",
    "Mär 02 10:00:00 web01 sshd[7]:",
    "mars  2 10:00:00 web01 sshd[7]:",
    "3月 02 10:00:00 web01 sshd[7]:",
    "Mon 2026-03-02 11:00:00 CET web01 sshd[7]:",
    "2026-03-02 10:00:00 web01 sshd[7]:",
    "2026-03-02T10:00:00.000000000Z web01 sshd[7]:",
    "1772445600.000000 web01 sshd[7]:",
    "93 <38>1 2026-03-02T10:00:00Z web01 sshd 7 - -",
    "Mar  2 11:00:09 relay 1 2026-03-02T10:00:00+00:00 web01 sshd 7 - -",
    "2026-03-02T10:00:09Z relay <38>Mar  2 10:00:00 web01 sshd[7]:",
]


@pytest.mark.parametrize("header", HEADERS)
def test_a_header_gives_the_time_host_and_program(header):
    expected = {"time": TIME, "host.name": "web01", "process.name": "sshd", "process.pid": 7}

    assert_fields(read(f"{header} {FAILED}"), expected | {"source.ip": CLIENT, "message": FAILED})


def test_openwrts_header_names_no_host():
    found = read(f"Mon Mar  2 10:00:00 2026 authpriv.warn sshd[7]: {FAILED}")

    assert_fields(found, {"time": TIME, "host.name": None, "source.ip": CLIENT})


@pytest.mark.parametrize("tag", ["/usr/sbin/sshd[7]: ", "sshd: ", ""])
def test_a_message_without_a_header_is_its_programs(tag):
    found = read(tag + FAILED)

    assert found["process.name"].endswith("sshd")
    assert found["source.ip"] == CLIENT


@pytest.mark.parametrize("line", ["error: disk full", "2026-03-02 10:00:00 INFO app: ready"])
def test_an_applications_own_words_are_no_program(line):
    assert_fields(read(line), {"process.name": None, "host.name": None})


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-03-02 05:00:00.000 EST",
        "2026-03-02 19:00:00.000 +09",
        "2026-03-02 15:30:00 +0530",
        "2026-03-02 07:00:00,000 -03:00",
        "2026/03/02 10:00:00 GMT",
        "02/mrt./2026:11:00:00 +0100",
        "Mon, 02 Mar 2026 10:00:00 GMT",
    ],
)
def test_a_times_own_zone_is_applied(stamp):
    assert as_iso(Clock(ZoneInfo("Asia/Tokyo")).read(stamp)) == TIME


def test_the_configured_zone_decides_a_name_that_countries_share():
    assert as_iso(Clock(ZoneInfo("Asia/Shanghai")).read("2026-03-02 18:00:00 CST")) == TIME
    assert as_iso(Clock().read("2026-03-02 04:00:00 CST")) == TIME


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        (
            ["Dec 31 23:59:58", "Jan  1 00:00:01", "Dec 31 23:59:59", "Feb  1 12:00:00"],
            ["2025-12-31T22:59", "2025-12-31T23:00", "2025-12-31T22:59", "2026-02-01T11:00"],
        ),
        (
            ["Oct 26 02:30:00", "Oct 26 02:29:00", "Oct 26 02:59:00", "Oct 26 02:01:00"],
            ["2025-10-26T00:30", "2025-10-26T00:29", "2025-10-26T00:59", "2025-10-26T01:01"],
        ),
        (["Jul  1 12:00:00", "Jun  1 12:00:00"], ["2025-07-01T10:00", "2025-06-01T10:00"]),
    ],
    ids=["new year", "end of summer time", "out of order"],
)
def test_times_follow_each_other_through_a_file(tmp_path, stamps, times):
    lines = [f"{stamp} web01 app: tick" for stamp in stamps]

    found = read_file(tmp_path, *lines, clock=Clock(BERLIN, 2025))

    assert [each["time"][:16] for each in found] == times


def test_each_file_starts_in_the_given_year():
    records = [("a:1", "Dec 31 10:00:00 web01 app: a"), ("b:1", "Jan  1 10:00:00 web01 app: b")]

    assert as_iso(Normalizer(Clock(year=2025)).normalize(records)[1].time).startswith("2025")
