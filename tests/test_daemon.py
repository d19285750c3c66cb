from logwarden.normalize.clock import as_iso, now
from logwarden.records import DAY, HOUR
from tests.logs import INJECTION, guesses, request
from tests.rig import shipped
from tests.scripted_ollama import answer
from tests.services import wait_for
from tests.test_llm import BORDERLINE


def test_new_attacks_become_alerts_before_and_after_a_restart(rig):
    rig.ingest_now(guesses(3))
    daemon = rig.start_daemon()
    rig.ingest_now([request(INJECTION)])
    rig.wait_for_alerts(1)
    daemon.terminate()
    assert daemon.wait(20) == 0

    rig.ingest_now(guesses(2))
    rig.start_daemon("--since", "now")

    counts = {each["rule"]["name"]: each["logwarden"]["count"] for each in rig.wait_for_alerts(2)}
    assert counts == {"SQL injection": 1, "SSH password guessing": 5}


def test_real_ollama_judges_what_the_daemon_reads(rig, real_ollama, monkeypatch):
    monkeypatch.setenv("LOGWARDEN_OLLAMA__MIN_PROBE_ACCURACY", "0")
    rig.ingest_now([request(INJECTION)])

    rig.start_daemon()

    (alert,) = rig.wait_for_alerts(1, {"match": {"logwarden.explanation": "judged"}}, seconds=120)
    assert f"llm:{real_ollama}" in alert["logwarden"]["explanation"]


def test_a_ruling_revises_an_alert_that_is_already_written(rig, llm):
    llm.judge = lambda event: rig.wait_for_alerts(1) and answer("benign")
    rig.ingest_now([BORDERLINE])

    rig.start_daemon()

    rig.wait_for_alerts(1, {"term": {"logwarden.verdict.label": "benign"}})
    wait_for(lambda: rig.documents("incidents")[0]["message"].startswith("Cleared"))


def test_late_and_future_events_are_each_read_once(rig, cli):
    rig.ingest([shipped(request(INJECTION), now() + 3 * HOUR)])
    cli("run", "--once", "--since", "now-2d")
    rig.ingest([shipped(request(INJECTION), now() - 5 * HOUR)])
    rig.ingest([shipped(request(INJECTION), now() - 9 * DAY, event={"ingested": as_iso(now())})])

    cli("run", "--once")
    cli("run", "--once")

    assert rig.evidence_count() == 3
    assert rig.documents("status")[0]["logwarden"]["events"] == 0


def test_a_backfill_beside_the_daemon_doubles_no_count(rig, cli):
    rig.ingest_now(guesses(8))

    cli("run", "--once")
    cli("backfill", "--from", "now-1h")

    assert rig.evidence_count() == 8


def test_the_daemon_waits_for_an_index_to_appear(rig):
    daemon = rig.start_daemon("--no-llm")
    assert any("No index matches" in line for line in daemon.stderr)

    rig.ingest_now([request(INJECTION)])

    assert len(rig.wait_for_alerts(1)) == 1
