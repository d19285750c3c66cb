"""The LLM reads the login lines of a program that has no parser."""

import json

import pytest

from logwarden.llm import login_lines
from tests.logs import ATTACKER, syslog

FAILED = "client {address} gave a bad password for {user} (try {number})"
PATTERN = "client <address> gave a bad password for <account> (try <*>)"


def line(text, number=0, user="ana", address=ATTACKER):
    return syslog("vaultd[7]", text.format(user=user, address=address, number=number), number)


def attack():
    return [line(FAILED, number, f"user{'abcdefghijkl'[number]}") for number in range(12)]


@pytest.fixture
def reader(llm):
    llm.read = []

    def read(text, choices):
        llm.read.append(text)
        account = next((it for it in choices["account"]["enum"] if it.startswith("user")), "none")
        login = "failed" if "bad" in text else "succeeded" if "welcome" in text else "neither"
        return {"login": login, "account": account}

    llm.read_login = read
    return llm


@pytest.fixture
def readings(tmp_path):
    return tmp_path / "state/login_lines.yml"


def test_guessing_and_the_login_after_it_alert_in_the_first_scan(scan, reader):
    assert scan(attack(), "--no-llm").alerts == []

    result = scan([*attack(), line("welcome, login of {user} from {address}", 20, "userb")])

    assert {"Password spraying", "Login after password guessing"} <= set(result.names)
    assert {alert["source"]["ip"] for alert in result.alerts} == {ATTACKER}
    assert "unconfirmed" in result.alerts[0]["logwarden"]["explanation"]
    assert len(reader.read) == 4  # each of the two kinds of line, and a second sample of it
    (source,) = result.summary["coverage"]
    assert (source["events"], source["understood"], source["watched"]) == (13, 13, True)


def test_a_reading_is_kept_and_shown(scan, cli, reader):
    scan(attack())
    reader.read.clear()

    again = scan([line(FAILED, n, "bo", "2001:db8::7") for n in range(6)])

    assert [alert["source"]["ip"] for alert in again.alerts] == ["2001:db8::7"]
    assert reader.read == []
    assert PATTERN in " ".join(cli("coverage", "input.log").output.split())
    assert "read as a failed login by llm:" in cli("explain", line(FAILED)).output


def test_an_address_is_offered_for_blocking_only_once_the_user_confirms(scan, reader, readings):
    assert f"Block {ATTACKER}" not in json.dumps(scan(attack()).incidents)
    assert scan(attack(), "--no-llm").alerts == []

    readings.write_text(readings.read_text().replace("confirmed: false", "confirmed: true"))

    assert f"Block {ATTACKER}" in json.dumps(scan(attack(), "--no-llm").incidents)


def test_the_users_correction_stands(scan, reader, readings):
    scan(attack())
    reader.read.clear()

    readings.write_text(readings.read_text().replace("meaning: failure", "meaning: other"))

    assert scan(attack()).alerts == []
    assert reader.read == []


def test_a_mistake_in_the_file_is_named(scan, readings):
    readings.parent.mkdir()
    readings.write_text("- {pattern: x, meaning: failed}")

    assert "entry 1.meaning" in scan(attack(), "--no-llm", status=2).output


def test_an_answer_that_a_second_sample_contradicts_is_not_believed(scan, llm):
    answers = iter(["failed"])
    llm.read_login = lambda *_: {"login": next(answers, "neither"), "account": "usera"}

    assert scan(attack()).alerts == []


def test_a_refusal_is_never_read_as_a_login(scan, llm, readings):
    llm.read_login = lambda *_: {"login": "succeeded", "account": "ana"}

    scan([line("login denied for {user} from {address}")])

    assert "meaning: other" in readings.read_text()


def test_lines_that_keep_changing_cost_few_questions(scan, reader):
    words = [a + b for a in "bcdfgh" for b in "aeiouy"]

    scan([line(f"the auth plugin has reloaded its {word} table") for word in words])

    assert len(reader.read) == 8


def test_a_line_that_cannot_be_read_stops_nothing_else(scan, reader, monkeypatch):
    pattern_of = login_lines._pattern
    monkeypatch.setattr(
        login_lines, "_pattern", lambda text, it: 1 / 0 if "usera" in text else pattern_of(text, it)
    )

    result = scan(attack())

    assert (result.summary["failed"], "Password spraying" in result.names) == (1, True)
