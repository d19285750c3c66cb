"""No line makes a parser fail, or take more than linear time."""

import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.parsers import test_access_logs, test_generic, test_logins, test_network, test_syslog
from tests.parsers.reading import read

LINES = [
    each
    for each in [
        *test_access_logs.LINES.values(),
        *(*test_generic.REQUESTS, *test_generic.LOGINS["failure"]),
        *(*test_logins.FAILURES, *test_logins.SUCCESSES),
        *(*test_network.ALLOWED, *test_network.DENIED),
        *(f"{header} a" for header in test_syslog.HEADERS),
    ]
    if isinstance(each, str)
]
KEYS = [
    *("id.orig_h", "ts", "_path", "note", "query", "uri", "auth_success", "cs-uri-stem", "c-ip"),
    *("request.remote_ip", "request.uri", "status", "DownstreamStatus", "ClientAddr", "srcaddr"),
    *("body.text", "attributes.client.address", "flow_id", "event_type", "proto", "remote_addr"),
    *("msg", "user", "ip", "url", "method", "date", "time", "host", "event.outcome", "request"),
]
text = st.text(st.characters(codec="utf-8", exclude_characters="\n"), max_size=30)
values = st.recursive(
    st.sampled_from(["/a", "GET", "192.0.2.7", "login failed", True, 7, 1.5, 10**30]) | text,
    lambda each: st.lists(each, max_size=2),
    max_leaves=3,
)


@settings(max_examples=400)
@given(st.sampled_from(LINES), st.integers(0, 200), st.integers(0, 9), text)
def test_a_damaged_line_is_still_an_event(line, start, length, noise):
    assert "time" in read(line[:start] + noise + line[start + length :])


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(KEYS), values, max_size=8))
def test_fields_that_rules_compare_are_text_whatever_a_document_holds(document):
    found = read(document | {"a": "b"})

    compared = ("source.ip", "user.name", "url.original", "event.outcome", "dns.question.name")
    assert all(type(found.get(name, "")) is str for name in compared)


@pytest.mark.parametrize("line", LINES)
def test_repeating_any_part_of_a_line_takes_linear_time(line):
    cuts = [0, *(each.end() for each in re.finditer(r"\W+", line))]
    for start, end in zip(cuts[::2], cuts[3::2], strict=False):
        hostile = line[:start] + line[start:end] * (60_000 // (end - start))
        before = time.process_time()

        read(hostile)

        assert time.process_time() - before < 0.5, line[start:end]
