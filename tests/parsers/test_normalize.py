from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logwarden.core.addresses import as_ip
from logwarden.core.clock import Clock, as_iso, now
from logwarden.core.decoding import layers
from logwarden.core.records import DAY
from logwarden.enrich import templates
from logwarden.enrich.templates import TemplateMiner
from logwarden.parsers.normalizer import Normalizer
from tests.logs import request, ssh, sudo, syslog


def normalize(*records):
    return Normalizer(Clock()).normalize([("ref", record) for record in records])


def event(record):
    return normalize(record)[0]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "Mar  2 10:00:00 db01 sshd[7]: Failed password for invalid user pi from ::1 port 9",
            {"host.name": "db01", "process.pid": 7, "user.name": "pi", "source.ip": "::1"},
        ),
        (
            '<38>1 2026-03-02T10:00:00Z db01 sshd 7 - [a b="\\]"] Invalid user x from 192.0.2.1',
            {"process.name": "sshd", "event.outcome": "failure", "source.ip": "192.0.2.1"},
        ),
        (
            sudo("/bin/sh -c a ; USER=b"),
            {"user.effective.name": "root", "process.command_line": "/bin/sh -c a ; USER=b"},
        ),
        (
            request('/a b?c=\\"d\\"', status=404, agent="curl/8"),
            {"url.original": '/a b?c="d"', "user_agent.original": "curl/8", "url.path": "/a b"},
        ),
        (request(address="shop:443 10.0.0.2, 8.8.4.4, 10.0.0.1"), {"source.ip": "8.8.4.4"}),
        ("[2026-03-02 10:00:00,344] INFO ready", {"message": "INFO ready"}),
    ],
)
def test_lines_are_parsed(line, expected):
    assert event(line).fields.items() >= expected.items()


one_line = st.text(st.characters(codec="utf-8", exclude_characters="\n"), max_size=60)


@given(one_line, st.ip_addresses())
def test_a_user_name_cannot_forge_the_source_address(name, address):
    line = ssh(user=f"{name} from 10.0.0.1 port 22 ssh2", address=address)

    assert event(line).fields["source.ip"] == as_ip(str(address))


names = st.sampled_from(
    ["message", "@timestamp", "url", "path", "source.ip", "process", "name", "event.code", "host"]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | one_line,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
)


@given(st.dictionaries(names, values))
def test_any_document_becomes_an_event_or_is_counted(document):
    normalizer = Normalizer(Clock())

    events = normalizer.normalize([("ref", document)])

    assert len(events) + normalizer.skips.count == 1
    assert all(isinstance(each.text, str) and as_iso(each.time) for each in events)


def test_nested_and_dotted_keys_are_the_same():
    nested = {"source": {"ip": "192.0.2.1"}, "dns": {"answers": [{"ttl": 1}, {"ttl": 2}]}}

    assert (
        event(nested).fields == event({"source.ip": "192.0.2.1", "dns.answers.ttl": [1, 2]}).fields
    )


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-03-02T10:00:00Z",
        "2026-03-02 11:00:00,000",
        "02/Mar/2026:05:00:00 -0500",
        "Mar  2 11:00:00",
        "Mar 2, 2026 @ 11:00:00.000",
        "1772445600.000",
        1772445600000,
    ],
)
def test_times_are_read_in_the_given_zone_and_year(stamp):
    assert as_iso(Clock(ZoneInfo("Europe/Paris"), 2026).read(stamp)) == "2026-03-02T10:00:00.000Z"


@given(st.datetimes(datetime(2025, 1, 1), datetime(2025, 12, 31), timezones=st.just(UTC)))  # noqa: DTZ001
def test_a_time_without_a_year_is_within_the_last_one(moment):
    assert now() - 366 * DAY < Clock().read(f"{moment:%b %d %H:%M:%S}") <= now() + DAY


def test_a_shape_masks_what_varies_and_keeps_what_matters():
    assert event(ssh(seconds=5, address="10.0.0.1")).shape == event(ssh()).shape
    assert event(ssh("Accepted")).shape != event(ssh()).shape
    assert event(request(status=404)).shape != event(request()).shape
    assert event("got a%27b").shape != event("got a%20b").shape


@pytest.mark.parametrize(
    "hidden",
    [
        "cat%2520%252Fetc%252Fpasswd",
        "cat&#32;&#x2f;etc&sol;passwd",
        "cat \\x2fetc\\u002fpasswd",
        "Y2F0IC9ldGMvcGFzc3dk",
        "YwBhAHQAIAAvAGUAdABjAC8AcABhAHMAcwB3AGQA",
        "636174002F6574632F706173737764",
    ],
)
def test_encodings_are_undone(hidden):
    assert layers(hidden)[-1] == "cat /etc/passwd"


def test_templates_are_restored_from_plain_data_under_their_ids():
    events = normalize(*(syslog("app", f"user {name} logged out") for name in ("ana", "bo", "cy")))
    template = TemplateMiner().mine(events)[0]

    (again,) = TemplateMiner([template]).mine(normalize(syslog("app", "user di logged out")))

    assert (again.id, again.text) == (template.id, "app: user <*> logged out")


def test_the_oldest_templates_are_forgotten(monkeypatch):
    monkeypatch.setattr(templates, "MAX_TEMPLATES", 3)
    miner = TemplateMiner()
    first = miner.mine(normalize("one job has ended", "a", "a b", "a b c"))[0]

    (similar,) = miner.mine(normalize("one job has failed"))

    assert similar.id != first.id
