"""What 0.1.0 stored opens whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from logwarden.connection import Connection
from logwarden.settings import load_settings
from tests.logs import guesses, sudo
from tests.scripted_ollama import answer
from tests.test_llm import BORDERLINE, UNSEEN_ATTACK

STORED = Path(__file__).with_name("stored")
BACKFILL = ("backfill", "--from", "2026-03-02")
RAISED_BY_THE_LLM = "03ad4b2f85a174b0f0b9"


@pytest.fixture
def old_state(rig):
    """It has three failed logins, a raised line, a cleared command, an unfounded answer about
    `lsblk`, and a command that waits for the LLM."""
    path = Connection(load_settings()).state_path
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as state:
        state.executescript((STORED / "state-1.sql").read_text())


def by_rule(rig):
    return {alert["rule"]["name"]: alert["logwarden"] for alert in rig.documents("alerts")}


def test_a_half_filled_window_goes_on(rig, cli, old_state):
    rig.ingest(guesses(2, start=3))

    cli(*BACKFILL, "--no-llm")

    assert by_rule(rig)["SSH password guessing"]["count"] == 5


def test_rulings_stand_and_ids_stay_while_there_is_no_model(rig, cli, old_state):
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
