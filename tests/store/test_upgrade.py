"""What 0.1.0 stored opens whole."""

import json
import shutil
import sqlite3
import zlib
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import pytest

from logwarden.core.settings import load_settings
from logwarden.runtime.connection import Connection
from tests.labelled import flows, write
from tests.llm.test_llm import BORDERLINE, UNSEEN_ATTACK
from tests.logs import ATTACKER, guesses, sudo
from tests.scripted_ollama import answer

STORED = Path(__file__).parents[1] / "stored"
BACKFILL = ("backfill", "--from", "2026-03-02")
RAISED_BY_THE_LLM = "03ad4b2f85a174b0f0b9"


@pytest.fixture
def old_state(rig):
    """It has three failed logins, a raised line, a cleared command, an unfounded answer about
    `lsblk`, and a command that waits for the LLM."""
    restore("state-1.sql")


def restore(dump):
    path = Connection(load_settings()).state_path
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as state:
        state.executescript((STORED / dump).read_text())


@pytest.fixture
def old_indices(rig):
    """Two addresses guessed passwords. An analyst has labelled both, and closed the second."""
    stored = json.loads((STORED / "indices-1.json").read_bytes())
    for kind, index in stored.items():
        rig.cluster.request("PUT", f"/{rig.name}-{kind}", {"mappings": index["mappings"]})
        for id, document in index["documents"].items():
            rig.cluster.request("PUT", f"/{rig.name}-{kind}/_doc/{id}", document, refresh="true")
    restore("state-1-stuck.sql")


def by_rule(rig):
    return {alert["rule"]["name"]: alert["logwarden"] for alert in rig.documents("alerts")}


def test_a_half_filled_window_goes_on(rig, cli, old_state):
    rig.ingest(guesses(2, start=3))

    cli(*BACKFILL, "--no-llm")

    assert by_rule(rig)["Password guessing"]["count"] == 5


def test_llm_verdicts_stand_and_ids_stay_while_there_is_no_model(rig, cli, old_state):
    rig.ingest([UNSEEN_ATTACK.replace("10:00:00", "10:00:05")])

    cli("run", "--once", "--since", "2026-03-02")

    ours = by_rule(rig)["Event judged hostile by the LLM"]
    assert (ours["id"], ours["count"]) == (RAISED_BY_THE_LLM, 2)
    assert ours["verdict"]["by"] == "llm:qwen2.5:7b"
    assert "Data left the site." in ours["explanation"]


def test_waiting_and_judged_kinds_are_put_to_the_model(rig, cli, llm, old_state):
    llm.judge = lambda subject: answer("malicious" if "vault" in subject else "benign")
    rig.ingest([sudo("true")])

    cli(*BACKFILL)

    assert BORDERLINE in llm.asked
    raised = [each for each in rig.documents("alerts") if each["event"]["severity"] > 21]
    assert ["db01"] in [each["related"]["hosts"] for each in raised]


def test_incidents_keep_their_ids_labels_and_notes_and_gain_the_new_fields(rig, cli, old_indices):
    rig.ingest([*guesses(2, start=9), *guesses(5, start=3600, address="198.51.100.77")])

    cli(*BACKFILL)

    found = {it["logwarden"]["id"]: it["logwarden"] for it in rig.documents("incidents")}
    kept = [found.pop(id) for id in ("6e63ae32dacd294423a6", "5eedcf40ab36820bc68c")]
    assert [(it["count"], it["status"], it["label"], it["note"]) for it in kept] == [
        (7, "open", "true_positive", "Reported to its provider"),
        (5, "closed", "false_positive", "Our scanner"),
    ]
    assert [(it["count"], it["status"]) for it in found.values()] == [(1, "open"), (5, "open")]
    searched = rig.documents("incidents", {"term": {"logwarden.victims": "web01"}})
    assert [ATTACKER] in [it["related"]["ip"] for it in searched]


def test_the_event_that_had_stopped_all_alerting_is_an_alert(rig, cli, old_indices):
    rig.ingest([sudo("/bin/cat /etc/shadow", 9000)])

    cli(*BACKFILL)

    assert {"Password hashes read", "SQL injection"} <= by_rule(rig).keys()


@pytest.mark.parametrize("format", ["html", "md", "csv", "stix"])
def test_old_incidents_are_exported_as_they_are(cli, old_indices, format):
    assert ATTACKER in cli("report", "--format", format).stdout
    assert "Our scanner" in cli("incidents", "5eedcf40ab36820bc68c").stdout


def test_a_batch_that_an_old_forwarder_left_is_taken(rig, cli):
    line = sudo("/bin/cat /etc/shadow")
    fields = {"host.os.type": "linux", "process.command_line": "cat /etc/shadow"}
    batch = [
        [["logs/a", 1772445600000, line, fields, "cat /etc/shadow"]],
        {"events": 0, "findings": [], "activity": [], "policy": "a"},
    ]
    parcel = b64encode(zlib.compress(json.dumps(batch).encode())).decode()
    rig.ingest(
        [{"@timestamp": "2026-03-02", "logwarden": {"id": "a", "parcel": parcel}}], "parcels"
    )
    rig.ingest([sudo("true")])

    cli("run", "--once")

    assert "Password hashes read" in by_rule(rig)


def test_a_model_folder_decides_as_it_did(scan):
    shutil.unpack_archive(STORED / "model-1.zip", "model")
    rows = list(flows(seed=1))

    verdicts = scan(b"", write("flows.csv", rows), "--model-dir", "model").verdicts

    assert [it["label"] != "benign" for it in verdicts] == [bool(row["label"]) for row in rows]
