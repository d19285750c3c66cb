"""Whatever fails on one event, that event goes to dead letters and the rest goes on."""

import json
import pkgutil

import pytest

from logwarden.store import dead_letters
from tests.logs import ATTACKER, INJECTION, guesses, request
from tests.runtime.test_backfill import DAY

POISON = "192.0.2.66"
LINES = [*guesses(3), request(INJECTION, 3, address=POISON), *guesses(3, 4), request(INJECTION)]
OTHERS = [("Password guessing", 6), ("SQL injection", 1)]
STAGES = {
    "parsers.normalizer.shape_of": "parsing",
    "enrich.templates.TemplateMiner.mine": "detection",
    "detect.classifier.scoring.Classifier.assess": "detection",
    "detect.behaviour.Behaviour.observe": "detection",
    "detect.sigma.engine.SigmaEngine.matches": "detection",
    "store.findings.FindingStore.add": "detection",
    "correlate.engine.build_alert": "correlation",
    "correlate.links.Linker.links_of": "correlation",
    "runtime.delivery.alert_document": "output",
}


def poison(monkeypatch, target, marker=POISON):
    """Makes a function fail, after it has done its work, on anything about one event."""
    work = pkgutil.resolve_name(target := f"logwarden.{target}")

    def failing(*arguments, **options):
        result = work(*arguments, **options)
        if marker in repr(arguments):
            raise ValueError("cannot take 'hunter22'")
        return result

    monkeypatch.setattr(target, failing)


def counts(alerts):
    return sorted((alert["rule"]["name"], alert["logwarden"]["count"]) for alert in alerts)


@pytest.mark.parametrize("target", STAGES)
def test_a_scan_goes_on_and_names_the_event_and_the_cause(scan, monkeypatch, target):
    poison(monkeypatch, target)

    result = scan(LINES)

    (letter,) = result.read("dead_letters.ndjson")
    assert (letter["ref"], letter["stage"]) == ("input.log:4", STAGES[target])
    assert "ValueError" in letter["cause"] and "hunter22" not in letter["cause"] + result.output
    assert (counts(result.alerts), result.summary["failed"]) == (OTHERS, 1)
    assert "incomplete: 1 event failed" in (result.folder / "report.html").read_text()


def test_an_event_that_breaks_its_alert_hides_none_of_the_alerts_others(scan, monkeypatch):
    poison(monkeypatch, "correlate.links.Linker.links_of", "mallory")

    result = scan([*guesses(6), *guesses(1, 6, user="mallory"), *guesses(2, 7)])

    assert (counts(result.alerts), result.summary["failed"]) == ([("Password guessing", 8)], 1)


@pytest.mark.parametrize("target", [*list(STAGES)[::2], "correlate.links.Linker.links_of"])
def test_a_daemon_counts_the_event_and_a_replay_takes_it_up(rig, cli, monkeypatch, target):
    rig.ingest(LINES)
    with monkeypatch.context() as patch:
        poison(patch, target)
        cli("run", "--once", "--since", "2026-03-01")
        assert counts(rig.documents("alerts")) == OTHERS
        assert json.loads(cli("status", "--json").stdout)["sources"][0]["failed"] == 1
        assert "1 failed again" in cli("dead-letters", "--replay", status=1).output

    assert "1 event went through" in cli("dead-letters", "--replay").output

    assert rig.evidence_count() == 8
    assert json.loads(cli("dead-letters", "--json").stdout) == []


@pytest.mark.parametrize(
    "target", ["parsers.normalizer.shape_of", "runtime.analysis.Analyzer.match"]
)
def test_what_fails_in_a_forwarder_reaches_the_leads_dead_letters(rig, cli, monkeypatch, target):
    rig.ingest(
        [*LINES, request("/", 9, address=POISON), request("/", 9, address="192.0.2.1")][1:], "web"
    )
    rig.ingest(guesses(1))
    with monkeypatch.context() as patch:
        poison(patch, target)
        cli("run", "--once", "--since", "2026-03-01", "--forward", "--index", f"{rig.name}-web")
        cli("run", "--once", "--since", "2026-03-01")

    assert counts(rig.documents("alerts")) == OTHERS
    assert len(json.loads(cli("dead-letters", "--json").stdout)) == 2


def test_a_failure_in_the_llms_stage_leaves_the_event_to_lightgbm(scan, llm, monkeypatch):
    poison(monkeypatch, "llm.voters.Voters.vote", "UNION")

    result = scan([request(INJECTION), *guesses(6)])

    assert (counts(result.alerts), result.summary["failed"]) == (OTHERS, 1)


def test_a_notification_that_cannot_be_made_holds_up_no_other(
    rig, cli, http, channels, monkeypatch
):
    channels({"url": http.url, "signing_secret": "sixteen characters", "min_severity": "low"})
    poison(monkeypatch, "runtime.notifier.incident_document")
    rig.ingest(LINES)

    assert "1 failed" in cli(*DAY, "--notify").output

    assert [hook["data"]["related"]["ip"] for hook in http.messages()] == [[ATTACKER]]


def test_dead_letters_are_bounded_and_all_are_counted(scan, monkeypatch):
    monkeypatch.setattr(dead_letters, "MAX_DEAD_LETTERS", 5)
    poison(monkeypatch, "detect.classifier.scoring.Classifier.assess")

    result = scan(guesses(30, address=POISON))

    assert (result.summary["failed"], len(result.read("dead_letters.ndjson"))) == (30, 5)
