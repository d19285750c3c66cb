"""A user learns which sources are watched, and what to do about the others."""

import json
from pathlib import Path

import pytest

from logwarden.core.clock import now
from logwarden.detect.sources import MAX_SOURCES
from tests.logs import at, guesses, request, ssh, syslog
from tests.rig import shipped
from tests.services import wait_for

DOORS = [syslog("doord[4]", f"door {n} opened", n) for n in range(30)]
DOOR_RULE = """
title: Door forced
logsource: {%s}
detection: {keywords: [forced], condition: keywords}
"""


def write(name, events):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in events)
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return name


def document(dataset, **fields):
    return {"@timestamp": at(0).isoformat(), "event.dataset": dataset, **fields}


@pytest.fixture
def coverage(cli):
    def run(events, *arguments):
        rows = json.loads(cli("coverage", write("a.log", events), "--json", *arguments).stdout)
        return {row["source"]: row for row in rows}

    return run


def test_each_source_has_its_events_and_the_share_that_gave_an_activity(coverage):
    rows = coverage(
        [*guesses(3), syslog("sshd[7]", "Server listening"), request(), *DOORS, "hello"]
    )

    assert {name: (it["events"], it["understood"], it["watched"]) for name, it in rows.items()} == {
        "sshd": (4, 3, True),
        "web access": (1, 1, True),
        "doord": (30, 0, False),
        "a.log": (1, 0, False),
    }
    assert "Credential Access" in rows["sshd"]["tactics"]
    assert rows["doord"]["rules"] == 0
    assert "service: doord" in rows["doord"]["advice"]


@pytest.mark.parametrize(
    ("fields", "understood"),
    [
        ({"event.category": ["authentication"], "event.outcome": "failure"}, 1),
        ({"event.category": "authentication"}, 0),
        ({"process.command_line": "ls"}, 1),
        ({"source.ip": "10.0.0.1", "destination.ip": "10.0.0.2"}, 1),
        ({"dns.question.name": "example.org"}, 1),
        ({"event.category": "configuration", "event.action": "policy_changed"}, 1),
        ({"event.kind": "alert", "rule.name": "Beacon"}, 1),
        ({"event.action": "heartbeat"}, 0),
    ],
)
def test_an_unknown_product_is_understood_by_its_ecs_fields(coverage, fields, understood):
    assert coverage([document("acme.log", **fields)])["acme.log"]["understood"] == understood


def test_another_tools_alerts_are_watched(coverage):
    alert = document("acme.alerts", **{"event.kind": "alert", "message": "Beacon"})

    assert coverage([alert])["acme.alerts"]["watched"]


@pytest.mark.parametrize(
    ("log_source", "watched"),
    [("service: doord", True), ("product: linux", False), ("category: application", False)],
)
def test_only_a_rule_that_is_written_for_a_source_watches_it(coverage, log_source, watched):
    Path("rules").mkdir()
    Path("rules/door.yml").write_text(DOOR_RULE % log_source)

    assert coverage(DOORS, "--rules", "rules")["doord"]["watched"] == watched


def test_chatty_programs_share_a_row_and_forged_names_hide_no_product(coverage):
    forged = [syslog(f"p{n}", "hello") for n in range(2 * MAX_SOURCES)]
    housekeeping = [syslog("systemd[1]", "Started a unit.")] * 100

    rows = coverage([*forged, *housekeeping, *DOORS, document("acme.log", message="hello")])

    assert {"acme.log", "other programs"} < rows.keys()
    assert len(rows) == 5
    assert sum(row["events"] for row in rows.values()) == 2 * MAX_SOURCES + 131


def test_a_scan_names_what_is_unwatched_and_does_not_call_it_clean(scan, cli):
    scanned = scan([ssh("Accepted"), *DOORS])

    page = (scanned.folder / "report.html").read_text()
    markdown = cli("report", "--scan", scanned.folder, "--format", "md").stdout
    assert "Unwatched: doord (30 events)" in scanned.output
    assert "Nothing was found" not in page
    assert all("No rule watches doord (30 events)." in text for text in (page, markdown))
    assert scanned.summary["coverage"] == json.loads(cli("coverage", "input.log", "--json").stdout)


def test_a_sources_name_stays_text(scan, cli):
    scanned = scan([document("<script>x</script>\x1b[2J|[a](b)", message="hello")])

    assert "\x1b" not in scanned.output + cli("coverage", "input.log").output
    assert "<script>" not in (scanned.folder / "report.html").read_text()
    assert r"\|\[a\](b)" in cli("report", "--scan", scanned.folder, "--format", "md").stdout


def test_coverage_needs_files_or_a_range(cli):
    assert "Name some files" in cli("coverage", status=2).output


def test_the_cluster_gives_the_same_figures_by_every_command(rig, cli):
    rig.ingest([*guesses(3), *DOORS, {"@timestamp": at(0).isoformat(), "message": "hello"}])
    since = at(0).date().isoformat()

    rows = json.loads(cli("coverage", "--from", since, "--json").stdout)
    sampled = cli("doctor", "--no-llm").stdout
    by_workers = cli("backfill", "--from", since, "--workers", 2, "--dry-run", "--no-llm").stdout
    cli("run", "--once", "--since", since, "--no-llm")

    assert [(it["source"], it["events"]) for it in rows] == [
        ("doord", 30),
        (f"{rig.name}-logs", 1),
        ("sshd", 3),
    ]
    assert json.loads(cli("status", "--json").stdout)["coverage"] == rows
    for output in sampled, by_workers, cli("status").stdout, cli("doctor", "--no-llm").stdout:
        assert "Unwatched: doord (30 events)" in output
    assert "No rule watches doord" in cli("report", "--format", "md").stdout


def test_a_forwarders_sources_reach_the_lead_and_outlast_a_restart(rig, cli):
    rig.ingest(DOORS, index="edge")
    rig.ingest(guesses(3))
    once = "run", "--once", "--since", at(0).date().isoformat(), "--no-llm"

    cli(*once, "--forward", "--index", f"{rig.name}-edge")
    cli(*once)
    cli(*once)

    rows = json.loads(cli("status", "--json").stdout)["coverage"]
    assert [(it["source"], it["events"]) for it in rows] == [("doord", 30), ("sshd", 3)]


def test_a_daemon_counts_once_an_event_that_it_reads_again(rig):
    def counts():
        rows = rig.documents("status", {"term": {"logwarden.kind": "coverage"}})
        return {(it := row["logwarden"]["coverage"])["source"]: it["events"] for row in rows}

    moment = now()
    rig.ingest(shipped(line, moment) for line in DOORS)
    rig.start_daemon("--no-llm")
    wait_for(counts)
    rig.ingest([shipped(ssh(), moment)])

    wait_for(lambda: "sshd" in counts())
    assert counts() == {"doord": 30, "sshd": 1}
