import pytest
from msgspec import Raw

from logwarden.cluster import search
from logwarden.runtime.pipeline import Pipeline
from tests.logs import ATTACKER, INJECTION, guesses, intrusion, request, ssh, sudo
from tests.rig import shipped, without_references

DAY = ("backfill", "--from", "2026-03-02", "--to", "2026-03-03")


def everything(rig):
    return {kind: rig.documents(kind) for kind in ("alerts", "incidents", "templates")}


def test_alerts_can_be_queried_and_equal_those_of_a_scan(rig, cli, scan):
    rig.ingest(intrusion())

    assert "22 events read, 0 skipped: 5 alerts in 2 incidents." in cli(*DAY).output

    assert len(rig.documents("alerts", {"term": {"source.ip": "203.0.113.0/24"}})) == 3
    assert len(rig.documents("incidents", {"term": {"related.ip": ATTACKER}})) == 1
    scanned = scan(intrusion())
    assert without_references(rig.documents("alerts")) == without_references(scanned.alerts)
    assert "2 incidents from 5 alerts" in cli("report", "--format", "md").output


@pytest.mark.parametrize("state", ["state", "lost"])
def test_a_second_backfill_changes_nothing(rig, cli, monkeypatch, state):
    rig.ingest(intrusion())
    cli(*DAY)
    alert_id = rig.documents("alerts")[0]["logwarden"]["id"]
    rig.update("alerts", alert_id, {"logwarden": {"status": "closed", "note": "ours"}})
    before = everything(rig)
    monkeypatch.setenv("LOGWARDEN_STATE_DIR", state)

    cli(*DAY)

    assert everything(rig) == before


def test_the_range_is_half_open(rig, cli):
    rig.ingest(request(INJECTION, second) for second in range(4))

    cli("backfill", "--from", "2026-03-02T10:00:01Z", "--to", "2026-03-02T11:00:03+01:00")

    assert rig.evidence_count() == 2


def test_no_event_is_lost_among_equal_times_in_several_indices(rig, cli, monkeypatch):
    monkeypatch.setattr(search, "PAGE_SIZE", 7)
    for index in ("logs-a", "logs-b", "logs-c"):
        rig.ingest([sudo("/bin/cat /etc/shadow")] * 40, index)

    cli(*DAY)

    assert rig.evidence_count() == 120


def test_an_interrupted_backfill_resumes(rig, cli, monkeypatch):
    rig.ingest(guesses(50))
    monkeypatch.setattr(search, "PAGE_SIZE", 10)
    detect = Pipeline.detect

    def interrupted(pipeline, *page):
        if pipeline.events == 30:
            raise KeyboardInterrupt
        return detect(pipeline, *page)

    with monkeypatch.context() as patch:
        patch.setattr(Pipeline, "detect", interrupted)
        cli(*DAY, status=1)

    assert "Resuming from 2026-03-02T10:00:29" in cli(*DAY).output
    assert rig.evidence_count() == 50


@pytest.mark.parametrize("worked_on", [False, True])
def test_a_late_link_merges_incidents_and_keeps_an_analysts_work(rig, cli, worked_on):
    rig.ingest([*guesses(12, user="deploy"), sudo("/usr/bin/cat /etc/shadow", 200)])
    cli(*DAY)
    first, second = (each["logwarden"]["id"] for each in rig.documents("incidents"))
    if worked_on:
        rig.update("incidents", second, {"logwarden": {"note": "looking"}})
    rig.ingest([ssh("Accepted", 30, user="deploy")])

    cli(*DAY)

    merged, *kept = (each["logwarden"] for each in rig.documents("incidents"))
    assert (merged["id"], merged["former_ids"], merged["alert_count"]) == (first, [second], 3)
    assert [(each["note"], each["merged_into"]) for each in kept] == [
        ("looking", first)
    ] * worked_on
    assert {alert["logwarden"]["incident_id"] for alert in rig.documents("alerts")} == {first}
    assert "1 incident from 3 alerts" in cli("report", second, "--format", "md").output


def test_our_own_indices_are_never_read(rig, cli):
    rig.ingest(intrusion())
    cli(*DAY)

    assert "22 events read" in cli(*DAY, "--index", f"{rig.name}*").output


def test_a_dry_run_writes_nothing(rig, cli, tmp_path):
    rig.ingest(intrusion())

    assert "5 alerts in 2 incidents" in cli(*DAY, "--dry-run").output
    assert rig.documents("alerts") == []
    assert not (tmp_path / "state").exists()


def test_odd_documents_do_not_stop_the_others(rig, cli):
    index = f"/{rig.name}-logs"
    mappings = {"dynamic": "false", "properties": {"@timestamp": {"type": "date"}}}
    rig.cluster.request("PUT", index, {"mappings": mappings})
    deep = Raw(b'{"a":' * 990 + b"1" + b"}" * 990)
    values = [deep, Raw(b'"\\ud800"'), Raw(b'"\xc0\xaf"'), Raw(b'/* } " */ "//"'), Raw(b"1e999")]
    odd = [shipped(request(INJECTION), odd=value, source={"ip": "unknown"}) for value in values]
    rig.ingest([*odd, shipped(request(INJECTION), logwarden={"id": "forged"})])

    assert "6 events read, 0 skipped: 1 alert" in cli(*DAY).output
    assert rig.evidence_count() == 6


@pytest.mark.parametrize(
    ("first", "second"),
    [(("00:00", "23:00"), ("11:00", "13:00")), (("00:00", "11:00"), ("11:00", "23:00"))],
)
def test_part_of_a_day_from_another_state_adds_to_alerts_and_takes_nothing(
    rig, cli, monkeypatch, first, second
):
    rig.ingest([*guesses(20), *guesses(6, start=7200)])
    for state, (start, end) in {"one": first, "another": second}.items():
        monkeypatch.setenv("LOGWARDEN_STATE_DIR", state)
        cli("backfill", "--from", f"2026-03-02T{start}", "--to", f"2026-03-02T{end}")

    assert [each["logwarden"]["count"] for each in rig.documents("incidents")] == [26]
    assert rig.evidence_count() == 26


def test_a_state_that_saw_fewer_events_lowers_no_count_and_hides_no_news(rig, cli, monkeypatch):
    rig.ingest(guesses(20), "logs-a")
    rig.ingest(guesses(6, start=60), "logs-b")
    cli(*DAY)
    monkeypatch.setenv("LOGWARDEN_STATE_DIR", "another")
    cli(*DAY, "--index", f"{rig.name}-logs-b")
    assert rig.evidence_count() == 26
    rig.ingest(guesses(1, start=120), "logs-b")

    cli(*DAY, "--index", f"{rig.name}-logs-b")

    (alert,) = rig.documents("alerts")
    assert alert["logwarden"]["count"] == 26
    assert (alert["event"]["start"][11:19], alert["event"]["end"][11:19]) == (
        "10:00:00",
        "10:02:00",
    )


@pytest.mark.parametrize("pattern", ["{}-none-*", "{}-none"])
def test_a_pattern_that_matches_nothing_is_an_error(rig, cli, pattern):
    pattern = pattern.format(rig.name)

    assert f"No index matches {pattern}" in cli(*DAY, "--index", pattern, status=1).output


def test_rejected_documents_are_kept_and_sent_again(rig, cli):
    rig.ingest(guesses(5))
    cli("setup")
    settings = f"/{rig.name}-alerts/_settings"
    rig.cluster.request("PUT", settings, {"index.blocks.write": True})
    assert "rejected 1 document" in cli(*DAY, status=1).output
    rig.cluster.request("PUT", settings, {"index.blocks.write": False})

    cli("backfill", "--from", "2020-01-01", "--to", "2020-01-02")

    assert rig.evidence_count() == 5


def test_indices_from_a_newer_release_are_refused(rig, cli):
    cli("setup")
    cli("setup")
    newer = {"_meta": {"logwarden": {"format_version": 999}}}
    rig.cluster.request("PUT", f"/{rig.name}-alerts/_mapping", newer)

    assert "newer logwarden" in cli("setup", status=1).output
