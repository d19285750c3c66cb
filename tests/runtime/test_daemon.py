import json
import shutil
import sqlite3
from contextlib import closing

import httpx
import pytest

from logwarden.cluster.client import Cluster
from logwarden.core.clock import as_iso, now
from logwarden.core.records import DAY, HOUR
from logwarden.core.settings import load_settings
from logwarden.runtime.daemon.source import Source
from tests.llm.test_llm import BORDERLINE
from tests.logs import INJECTION, guesses, intrusion, request
from tests.rig import logged, shipped
from tests.scripted_ollama import answer
from tests.services import wait_for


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
    assert counts == {"SQL injection": 1, "Password guessing": 5}


def test_real_ollama_is_asked_about_what_the_daemon_reads(rig, real_ollama, monkeypatch):
    monkeypatch.setenv("LOGWARDEN_OLLAMA__QUALIFY", "false")
    rig.ingest_now([request(INJECTION)])

    rig.start_daemon()

    judged = [{"term": {"logwarden.llm_queue": 0}}, {"range": {"logwarden.llm_calls": {"gt": 0}}}]
    wait_for(lambda: rig.documents("status", {"bool": {"filter": judged}}), seconds=120)
    assert rig.documents("alerts")[0]["logwarden"]["verdict"]["label"] == "malicious"


def test_a_llm_verdict_revises_an_alert_that_is_already_written(rig, llm):
    llm.judge = lambda event: rig.wait_for_alerts(1) and answer("benign")
    rig.ingest_now([BORDERLINE])

    rig.start_daemon()

    (alert,) = rig.wait_for_alerts(1, {"term": {"logwarden.verdict.label": "benign"}})
    assert alert["logwarden"]["earlier_verdict"]["label"] == "suspicious"
    wait_for(lambda: rig.documents("incidents")[0]["message"].startswith("Cleared"))


def test_late_and_future_events_are_each_read_once(rig, cli):
    rig.ingest([shipped(request(INJECTION), now() + 3 * HOUR)])
    cli("run", "--once", "--since", "now-2d")
    rig.ingest([shipped(request(INJECTION), now() - 5 * HOUR)])
    rig.ingest([shipped(request(INJECTION), now() - 9 * DAY, event={"ingested": as_iso(now())})])

    cli("run", "--once")
    cli("run", "--once")

    assert rig.evidence_count() == 3
    (heartbeat,) = rig.documents("status", {"term": {"logwarden.kind": "heartbeat"}})
    assert heartbeat["logwarden"]["events"] == 0


def test_a_backfill_beside_the_daemon_doubles_no_count(rig, cli):
    rig.ingest_now(guesses(8))

    cli("run", "--once")
    cli("backfill", "--from", "now-1h")

    assert rig.evidence_count() == 8


def test_the_daemon_waits_for_an_index_to_appear(rig):
    daemon = rig.start_daemon("--no-llm")
    logged(daemon, "No index matches")

    rig.ingest_now([request(INJECTION)])

    assert len(rig.wait_for_alerts(1)) == 1


def test_an_event_that_is_days_late_completes_its_window(rig, cli, tmp_path):
    then = now() - 5 * DAY
    rig.ingest(shipped(line, then) for line in guesses(4))
    cli("run", "--once", "--since", "now-9d")
    (state,) = (tmp_path / "state").glob("lwtest*.db")
    with closing(sqlite3.connect(state)) as database, database:
        database.execute("DELETE FROM findings")  # as upkeep does, two days on
    rig.ingest(shipped(line, then + 60_000) for line in guesses(1))

    cli("run", "--once")

    assert rig.evidence_count() == 5


def test_a_deleted_index_and_its_successor_lose_nothing(rig, cli):
    moment = now()
    rig.ingest([shipped(request(INJECTION), moment)], "logs-1")
    cli("run", "--once")
    rig.ingest([shipped(request("/"), moment - 60_000)], "logs-2")
    rig.cluster.request("DELETE", f"/{rig.name}-logs-1")
    cli("run", "--once")
    rig.ingest([shipped(request(INJECTION), moment)], "logs-2")

    cli("run", "--once")

    assert rig.evidence_count() == 2


def test_one_failing_source_stops_no_other(rig, cli):
    rig.cluster.request("PUT", f"/{rig.name}-shut")
    rig.cluster.request("POST", f"/{rig.name}-shut/_close")
    rig.callback(rig.cluster.request, "DELETE", f"/{rig.name}-shut")
    rig.ingest_now([request(INJECTION)])

    output = cli("run", "--once", "--index", f"{rig.name}-shut,{rig.name}-logs", status=1).output

    assert f"Could not read all of {rig.name}-shut" in output
    assert rig.evidence_count() == 1


def test_a_second_daemon_on_the_same_state_is_refused(rig, cli):
    logged(rig.start_daemon(), "Following")

    assert "Another daemon is using" in cli("run", "--once", status=1).output


def test_lost_state_is_rebuilt_without_duplicates(rig, cli, tmp_path):
    rig.ingest(shipped(line, now() - 3 * HOUR) for line in guesses(6))
    cli("run", "--once", "--since", "now-1d")
    shutil.rmtree(tmp_path / "state")
    rig.ingest(shipped(line, now() - HOUR) for line in guesses(5))

    cli("run", "--once")

    assert (rig.evidence_count(), len(rig.documents("incidents"))) == (11, 1)


@pytest.mark.parametrize("place", [0, 20_000])
def test_damaged_state_is_reported_and_left_alone(rig, cli, tmp_path, place):
    rig.ingest_now(guesses(5))
    assert rig.start_daemon("--once").wait() == 0
    (state,) = (tmp_path / "state").glob("lwtest*.db")
    assert (state.stat().st_mode & 0o077, state.parent.stat().st_mode & 0o077) == (0, 0)
    good = state.read_bytes()
    state.write_bytes(damaged := good[:place] + b"\xff" * 30_000 + good[place + 30_000 :])

    assert "It is damaged" in cli("run", "--once", status=1).output
    assert state.read_bytes() == damaged


def test_rules_and_exceptions_are_reloaded_and_a_bad_edit_is_not(rig, tmp_path):
    exceptions = tmp_path / "exceptions.yml"
    exceptions.write_text("[]")
    (tmp_path / "rules").mkdir()
    daemon = rig.start_daemon("--exceptions", exceptions, "--rules", "rules")
    logged(daemon, "Following")
    rule = "title: Mine\nlogsource: {category: webserver}\ndetection: {s: [/mine], condition: s}"
    (tmp_path / "rules/mine.yml").write_text(rule)
    logged(daemon, "Reloaded")
    exceptions.write_text("- {reason: ours, rule: SQL injection}")
    wait_for(lambda: daemon.log.read_text().count("Reloaded") == 2)
    (tmp_path / "rules/mine.yml").write_text("title: [")
    logged(daemon, "stay in force")

    rig.ingest_now([request(INJECTION), request("/mine")])

    assert [alert["rule"]["name"] for alert in rig.wait_for_alerts(1)] == ["Mine"]


def test_retention_deletes_closed_incidents_and_keeps_open_ones(rig, cli):
    rig.ingest(shipped(line, now() - 200 * DAY) for line in intrusion())
    cli("backfill", "--from", "now-300d")
    closed, kept = sorted(rig.documents("incidents"), key=lambda i: i["logwarden"]["alert_count"])
    rig.update("incidents", closed["logwarden"]["id"], {"logwarden": {"status": "closed"}})
    rig.documents("incidents")

    cli("run", "--once")

    assert rig.documents("incidents") == [kept]
    assert len(rig.documents("alerts")) == kept["logwarden"]["alert_count"]


def test_health_metrics_and_status_follow_progress(rig, proxy, cli):
    rig.ingest_now(guesses(5))
    address = logged(rig.start_daemon(), "Serving").split()[-1].rstrip(".")
    http = httpx.Client(base_url=f"http://{address}", trust_env=False)

    wait_for(lambda: "logwarden_events_total 5.0" in http.get("/metrics").text)
    assert http.get("/healthz").status_code == 200
    wait_for(lambda: rig.documents("status"))
    (source,) = json.loads(cli("status", "--json").stdout)["sources"]
    assert (source["events"], source["lag_seconds"] < 30) == (5, True)
    proxy.fault = lambda request: (503, {})
    wait_for(lambda: http.get("/healthz").status_code == 503)


def test_doctor_says_how_to_fix_each_fault(rig, cli):
    assert "No index matches" in cli("doctor", status=1).output
    rig.ingest([shipped(request("/"), now() + HOUR)])

    output = cli("doctor").output

    assert "index.final_pipeline" in output
    assert "1 event dated in the future" in output
    assert "No Ollama answers" in output
    assert "differs from ours" not in output


def test_unusual_time_mappings_are_followed(rig, cli):
    properties = {
        "ts": {"type": "date_nanos"},
        "@timestamp": {"type": "alias", "path": "ts"},
        "event.ingested": {"type": "keyword"},
    }
    rig.cluster.request("PUT", f"/{rig.name}-logs", {"mappings": {"properties": properties}})
    moment = as_iso(now())
    rig.ingest([{"ts": moment, "event.ingested": "today", "message": "${jndi:ldap://x}"}])

    cli("run", "--once")

    assert [alert["@timestamp"] for alert in rig.documents("alerts")] == [moment]
    cli("doctor")


def test_a_source_stays_failed_while_it_is_tried_again(rig, proxy, database):
    settings, errors_seen = load_settings(), []
    source = Source(
        settings.index, now(), Cluster(settings.elasticsearch), database, None, settings
    )
    proxy.fault = lambda request: errors_seen.append(source.error) or (403, {})

    source.poll()
    source.poll()

    assert errors_seen[0] is None
    assert "403" in str(errors_seen[-1])
