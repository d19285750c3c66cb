"""JSON and CSV as Kibana, other tools and spreadsheets save them."""

import csv
import io
import json

import pytest

from logwarden.core.clock import Clock, as_datetime
from tests.logs import guesses, intrusion, ssh
from tests.rig import shipped, without_references

DOCUMENTS = [shipped(line) for line in intrusion()]
HITS = [{"_index": "logs", "_id": str(n), "_source": each} for n, each in enumerate(DOCUMENTS)]


def kibana_csv(header=("@timestamp", "message", "source.port"), **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **dialect)
    writer.writerow(header)
    for each in DOCUMENTS:
        time = as_datetime(Clock().read(each["@timestamp"]))
        writer.writerow([f"{time:%b} {time.day}, {time:%Y @ %H:%M:%S}.000", each["message"], "'-"])
    return text.getvalue()


EXPORTS = {
    "array.json": json.dumps(DOCUMENTS),
    "indented.json": json.dumps(DOCUMENTS, indent=2),
    "jq.json": "\n".join(json.dumps(each, indent=2) for each in DOCUMENTS),
    "hits.ndjson": "\n".join(map(json.dumps, HITS)),
    "response.json": json.dumps({"took": 3, "hits": {"hits": HITS}}, indent=1),
    "kibana.csv": kibana_csv(quoting=csv.QUOTE_ALL),
    "unnamed": kibana_csv(),
    "spreadsheet.csv": "Export\r\n;;\r\n"
    + kibana_csv(("Time", " Message", ""), delimiter=";")
    + ";;\r\n",
    "tabs.tsv": kibana_csv(delimiter="\t"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_same_alerts_as_ndjson(scan, tmp_path, name):
    (tmp_path / name).write_text(EXPORTS[name], "utf-8-sig", newline="")

    clean, exported = scan(DOCUMENTS), scan(b"", name)

    assert without_references(exported.alerts) == without_references(clean.alerts)
    assert exported.summary == clean.summary


@pytest.mark.parametrize(
    ("name", "text", "message", "events"),
    [
        ("cut.json", json.dumps(DOCUMENTS, indent=1)[:-30], "record 22 is not valid JSON", 21),
        ("odd.csv", "1,2\n3,4\n", "odd.csv has no header", 0),
        ("quote.csv", 'message\nfine\n"never closed\nlost\n', "quote.csv:3 is not valid CSV", 1),
    ],
    ids=["json", "header", "quote"],
)
def test_a_broken_export_is_explained(scan, tmp_path, name, text, message, events):
    (tmp_path / name).write_text(text)

    result = scan(b"", name, status=1)

    assert message in result.output
    assert result.summary["events"] == events


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.csv", "Port,Rate,Peer,Label\n54402,1.250,192.168.100.200,1\n80,0.5,,0"),
        ("unnamed", "Port,Rate,Peer\n54402,1.250,192.168.100.200\n80,0.5,"),
        ("kibana.csv", 'Port,Rate,Peer\n"54,402",1.250,192.168.100.200\n80,0.5,'),
        ("commas.csv", "Flows, March\nPort;Rate;Peer\n54.402;1,250;192.168.100.200\n80;0,5;"),
    ],
)
def test_a_table_of_numbers_is_read_in_its_own_notation(scan, tmp_path, name, text):
    (tmp_path / name).write_text(text)

    fields = scan(b"", name).verdicts[0]["fields"]

    del fields["@timestamp"]
    fields.pop("label", None)
    assert fields == {"Port": "54402", "Rate": "1.250", "Peer": "192.168.100.200"}


def test_an_ambiguous_number_is_named(scan, tmp_path):
    (tmp_path / "a.csv").write_text("Port;Rate\n80;1,250")

    assert "a.csv: 1,250 is read as 1250" in scan(b"", "a.csv").output


def test_an_ambiguous_time_is_named_and_not_guessed(scan):
    result = scan(["@timestamp,message", f"03/02/2026 10:00,{ssh()}"])

    assert "input.log:2: cannot read the time '03/02/2026 10:00'" in result.output
    assert result.verdicts[0]["fields"]["@timestamp"] == "2026-03-02T10:00:00.000Z"


def test_rotated_files_may_be_given_in_any_order(scan, tmp_path):
    lines = guesses(6)
    (tmp_path / "input.log.1").write_text("\n".join(lines[:3]))

    whole, rotated = scan(lines), scan(lines[3:], "input.log.1")

    assert without_references(rotated.alerts) == without_references(whole.alerts)
    assert [verdict["ref"] for verdict in rotated.verdicts][2:4] == ["input.log:3", "input.log.1:1"]


def test_syslog_times_take_the_given_zone_and_year(scan):
    result = scan(
        ["Dec 31 23:30:00 db01 app: up"], "--timezone", "America/New_York", "--year", 2020
    )

    assert result.verdicts[0]["fields"]["@timestamp"] == "2021-01-01T04:30:00.000Z"


def test_padding_does_not_hide_an_attack(scan):
    result = scan([{"url.original": "/a?b=" + "x" * 2_000_000 + "&c=<script>"}])

    assert sorted(result.names) == ["Cross-site scripting", "Oversized event"]
    assert result.summary["oversized"] == 1
