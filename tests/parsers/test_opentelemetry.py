import json

import pytest

from tests.parsers.reading import CLIENT, TIME, assert_fields, read, read_file

FAILED = f"Failed password for root from {CLIENT} port 40100 ssh2"


@pytest.mark.parametrize(
    "record",
    [
        {
            "@timestamp": TIME,
            "body": {"text": FAILED},
            "resource": {"attributes": {"host.name": "web01", "process.command_line": "sshd -D"}},
        },
        {
            "@timestamp": TIME,
            "body": {"text": FAILED},
            "attributes": {"appname": "sshd", "hostname": "web01"},
            "resource": {"attributes": {"host.name": "collector"}},
        },
        {
            "time": TIME,
            "body": FAILED,
            "severityText": "INFO",
            "resource.attributes.host@name": "web01",
        },
        {"@timestamp": TIME, "body.text": f"Mar  2 10:00:00 web01 sshd[7]: {FAILED}"},
    ],
)
def test_the_body_is_parsed_like_any_line(record):
    expected = {"time": TIME, "host.name": "web01", "source.ip": CLIENT, "process.name": "sshd"}

    assert_fields(read(record), expected | {"process.command_line": None})


@pytest.mark.parametrize(
    "attributes",
    [
        {
            "client.address": CLIENT,
            "url.path": "/a",
            "url.query": "b",
            "http.request.method": "GET",
        },
        {"net.peer.ip": CLIENT, "http.target": "/a?b", "http.method": "GET"},
    ],
)
def test_the_semantic_conventions_give_a_request(attributes):
    found = read({"body": {"text": "handled"}, "attributes": attributes})

    assert_fields(found, {"source.ip": CLIENT, "url.original": "/a?b", "event.category": "web"})


def test_a_structured_body_is_read_as_a_document():
    body = {"structured": {"remote_addr": CLIENT, "request": "GET /a HTTP/1.1"}}

    found = read({"observed_timestamp": TIME, "body": body})

    assert_fields(found, {"time": TIME, "source.ip": CLIENT, "url.original": "/a"})


def test_the_file_exporters_batches_are_split_into_records(tmp_path):
    host = {"key": "host.name", "value": {"stringValue": "web01"}}
    record = {"timeUnixNano": "1772445600000000000", "body": {"stringValue": FAILED}}
    logs = {"resource": {"attributes": [host]}, "scopeLogs": [{"logRecords": [record, record]}]}

    first, second = read_file(tmp_path, json.dumps({"resourceLogs": [logs, 7]}))

    assert_fields(first, {"time": TIME, "host.name": "web01", "source.ip": CLIENT})
    assert second == first


@pytest.mark.parametrize("note", ["action", "login", "connection", "domain", "category"])
def test_no_document_can_carry_our_detectors_notes(note):
    forged = {f"logwarden.{note}": "x"}

    assert f"logwarden.{note}" not in read({"body.text": "a", "attributes": forged} | forged)
