import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from logwarden.core.clock import as_iso, now
from logwarden.core.model_card import Sessions, read_card, write_card
from logwarden.core.records import HOUR, MINUTE
from logwarden.core.settings import load_settings
from logwarden.research.labelled import read_labelled
from logwarden.research.models.base import load_model
from logwarden.store import retention
from tests.logs import at

OPEN, CHECK, COPY, CLOSE = USUAL = [
    "INFO store: transfer opened for {} by node 7",
    "INFO guard: permission of {} was checked",
    "INFO disk: copied 4096 bytes of {}",
    "INFO store: transfer closed for {} by node 7",
]
PANIC = "ERROR disk: checksum mismatch in {}"
SWAPPED = [OPEN, COPY, CHECK, CLOSE]
UNCHECKED = [OPEN, COPY, CLOSE]


def session(key, steps=USUAL, **fields):
    return [{"message": step.format(key), "session": key, **fields} for step in steps]


def normal(count=40):
    copies = ([OPEN, CHECK, *[COPY] * (1 + number % 3), CLOSE] for number in range(count))
    return [row for n, steps in enumerate(copies) for row in session(f"ok_{n}", steps, label=0)]


def attacks(steps, count=14):
    return [row for number in range(count) for row in session(f"bad_{number}", steps, label=1)]


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(name)


def train(cli, rows, *options, kind="sequence", status=0):
    """Writes the folder `model`."""
    write("train.ndjson", rows)
    return cli("train", "train.ndjson", "--model", kind, "--out", "model", *options, status=status)


def cut_sessions(**how):
    write_card(replace(read_card(Path("model")), sessions=Sessions(**how)), Path("model"))


def by_model(alerts):
    return [alert for alert in alerts if alert["logwarden"]["verdict"]["by"] == "model:model"]


def explanations(alerts):
    return sorted(alert["logwarden"]["explanation"] for alert in by_model(alerts))


@pytest.fixture
def judge(scan):
    return lambda rows: explanations(scan(rows, "--model-dir", "model", "--no-llm").alerts)


@pytest.fixture
def model(cli):
    train(cli, normal() + attacks([OPEN, PANIC]), "--normal-only")


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        (
            [OPEN, CHECK, PANIC, COPY, CLOSE],
            "Step 3, “ERROR disk: checksum mismatch in #”, is in no",
        ),
        (UNCHECKED, "“INFO guard: permission of # was checked” is missing"),
        (USUAL[:-1], "“INFO store: transfer closed for # by node #” is missing"),
        ([OPEN, CHECK, *[COPY] * 30, CLOSE], "bytes of #” occurs 30 times"),
        (SWAPPED, "Step 2, “INFO disk: copied # bytes of #”, comes after “INFO store: transfer op"),
    ],
)
def test_normal_sessions_alone_show_which_step_is_wrong(model, judge, steps, says):
    (explanation,) = judge(session("fine_1") + session("odd_1", steps))

    assert says in explanation


def test_a_step_that_one_normal_session_in_thousands_had_is_still_named(cli, judge):
    rows = [{"session": n, "events": [1, 2, 3], "label": 0} for n in range(1, 3000)]
    train(
        cli,
        [*rows, {"session": "stray", "events": [1, 7, 7, 7, 9, 3], "label": 0}],
        "--normal-only",
    )

    assert judge([{"session": "x", "events": [1, 9, 3]}]) == [
        "Step 2, “9”, is in only 1 normal session."
    ]


def test_labels_tell_a_hostile_order_from_a_harmless_novelty(cli, judge):
    train(cli, normal() + attacks(SWAPPED))

    assert judge(session("a_1") + session("a_2", [OPEN, CHECK, *[COPY] * 5, CLOSE])) == []
    assert "Step 2, “INFO disk: copied" in judge(session("a_3", SWAPPED))[0]


def test_a_new_value_fits_its_template_but_a_new_line_never_does(cli, judge):
    def visit(key, name, ending="left the building at the front door"):
        return session(
            key, [f"visitor {name} came in at the front door", f"visitor {name} {ending}"]
        )

    names = ["ana", "bo", "cy", "di", "ed"] * 4
    rows = [row | {"label": 0} for key, name in enumerate(names) for row in visit(key, name)]
    train(cli, rows, "--normal-only")
    intruders = [
        row for key in "abc" for row in visit(key, "ana", "left the safe at the front door")
    ]

    assert judge(visit("new", "zoe")) == []
    assert ["is in no normal session" in each for each in judge(intruders)] == [True] * 3


def test_rows_can_list_their_steps_or_give_an_event_code(cli, judge):
    listed = [{"session": f"l{n}", "events": [5, 22, 9] if n % 2 else [57]} for n in range(20)]
    coded = [{"session": f"c{n}", "event.code": code} for n in range(20) for code in (4624, 4634)]
    train(cli, [row | {"label": 0} for row in listed + coded], "--normal-only")
    odd = [{"session": "x", "events": [75]}, {"session": "y", "event.code": 1102}]

    assert judge(listed + coded + odd) == [
        "Step 1, “75”, is in no normal session.",
        "Step 1, “event 1102”, is in no normal session.",
    ]


def test_a_pattern_finds_interleaved_sessions_in_a_plain_log(model, scan):
    cut_sessions(pattern=r"blk_-?\d+")
    blocks = [session("blk_1"), session("blk_-2", [OPEN, CHECK, PANIC, CLOSE]), session("blk_3")]
    lines = [
        f"081109 203531 145 {row['message']}" for rows in zip(*blocks, strict=True) for row in rows
    ]

    scanned = scan([*lines, "a line of no block"], "--model-dir", "model", "--no-llm")

    flagged = [verdict["label"] != "benign" for verdict in scanned.verdicts]
    assert flagged == [False, True, False] * 4 + [False]
    assert any("checksum" in each["text"] for each in scanned.alerts[0]["logwarden"]["evidence"])


def test_an_entity_starts_a_new_session_in_each_window(model, judge):
    cut_sessions(field="user.name", window_seconds=600)
    rows = [
        {"@timestamp": at(start + second).isoformat(), "user.name": user, "message": step.format(1)}
        for user, start, steps in [("ana", 0, USUAL), ("bo", 0, USUAL), ("ana", 600, UNCHECKED)]
        for second, step in enumerate(steps)
    ]

    (explanation,) = judge(rows)

    assert "was checked” is missing" in explanation


def test_secrets_reach_neither_the_model_folder_nor_the_alert(cli, judge):
    train(
        cli,
        normal(150) + session("s", ["login with password=opensesame", CLOSE], label=0),
        "--normal-only",
    )

    (explanation,) = judge(session("t_1", [OPEN, "reset to password2=swordfish"]))

    assert "reset to" in explanation
    assert "swordfish" not in explanation
    assert not any("opensesame" in file.read_text() for file in Path("model").iterdir())


def test_files_without_sessions_or_enough_labels_are_refused_with_the_reason(model, cli, scan):
    lone = [{"message": OPEN, "label": 0}] * 20

    assert "needs a session key" in scan(lone, "--model-dir", "model", "--no-llm", status=2).output
    assert "--session-pattern" in train(cli, lone, status=1).output
    assert "needs 5 attacks" in train(cli, normal() + attacks(SWAPPED, 2), status=1).output


def test_scan_backfill_and_run_decide_as_the_model_does(model, rig, cli, judge, monkeypatch):
    """A session's events share one time, and the sessions are not in order of time."""
    kinds = [USUAL, SWAPPED, USUAL, UNCHECKED, USUAL, [OPEN, CHECK, PANIC, CLOSE]] * 3
    times = [{"@timestamp": as_iso(now() - 3 * HOUR - n * MINUTE)} for n in range(len(kinds))]
    rows = [row for n, steps in enumerate(kinds) for row in session(f"s_{n}", steps, **times[n])]
    last = {"@timestamp": as_iso(now() - 2 * HOUR)}
    rows += session("z_1", [CLOSE], **last) + session("z_1", USUAL[:-1], **times[0])
    file = write("labelled.ndjson", [row | {"label": 0} for row in rows])
    loaded = load_model(Path("model"))
    items = read_labelled([file], load_settings(), sessions=Sessions())
    expected = sorted(
        loaded.reason(loaded.steps_of(item))[1]
        for item, score in zip(items, loaded.scores(items), strict=True)
        if score >= loaded.threshold
    )
    assert len(expected) == 9
    action = [{"index": {"_index": f"{rig.name}-logs", "_id": -n}} for n in range(len(rows))]
    body = [part for pair in zip(action, rows, strict=True) for part in pair]
    rig.cluster.request("POST", "/_bulk", body, refresh="true")
    monkeypatch.setenv("LOGWARDEN_MODEL_DIR", "model")

    assert judge(rows) == expected
    cli("backfill", "--from", "now-1d", "--no-llm")
    assert explanations(rig.documents("alerts")) == expected

    rig.cluster.request("DELETE", f"/{rig.name}-alerts")
    monkeypatch.setenv("LOGWARDEN_STATE_DIR", "fresh")
    cli("run", "--once", "--since", "now-1d", "--no-llm")
    assert explanations(rig.documents("alerts")) == expected


@pytest.fixture
def run(model, rig, cli, monkeypatch):
    """Indexes the rows, starts a daemon for one round, and gives the model's alerts."""
    monkeypatch.setenv("LOGWARDEN_MODEL_DIR", "model")

    def run_once(rows, ago=0):
        if rows:
            rig.ingest(row | {"@timestamp": as_iso(now() - ago)} for row in rows)
        cli("run", "--once", "--since", "now-1d", "--no-llm")
        return by_model(rig.documents("alerts"))

    return run_once


def test_an_open_session_survives_a_restart(run, rig):
    assert run(session("a_1", [OPEN, CHECK]) + session("a_2", [OPEN]), ago=MINUTE) == []
    rig.cluster.request("DELETE", f"/{rig.name}-logs")  # only the state knows how they began
    cut_sessions(idle_seconds=10)

    (alert,) = run(session("a_1", [COPY, CLOSE]) + session("a_2", [COPY, CLOSE]), ago=MINUTE // 2)

    assert "was checked” is missing" in alert["logwarden"]["explanation"]
    assert alert["logwarden"]["count"] == 3


def test_a_late_event_has_its_session_judged_again(run):
    (early,) = run(session("a_1", USUAL[:-1]) + session("a_2"), ago=2 * HOUR)

    alerts = run(session("a_1", [CLOSE]) + session("a_2", [PANIC]), ago=2 * HOUR)

    is_cleared = {a["event"]["id"]: a["logwarden"]["verdict"]["label"] == "benign" for a in alerts}
    assert is_cleared.pop(early["event"]["id"])
    assert list(is_cleared.values()) == [False]


def test_the_state_of_sessions_is_bounded(run, monkeypatch):
    monkeypatch.setattr(retention, "MAX_WAITING_FINDINGS", 4)
    for number in range(3):
        assert run(session(f"a_{number}"), ago=9 * HOUR - number * HOUR) == []

    (state,) = Path("state").glob("*.db")
    with closing(sqlite3.connect(state)) as sql:
        kept = sql.execute("SELECT count(*) FROM findings WHERE detector = 'model-model'")
        assert 4 <= kept.fetchone()[0] <= 8


def run_without_torch(*arguments):
    Path("torch.py").write_text("print('wanted torch'); raise ModuleNotFoundError(name='torch')")
    command = [sys.executable, "-m", "logwarden", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_base_install_needs_no_torch_and_names_the_extra_that_has_it():
    write("train.ndjson", normal() + attacks(SWAPPED))
    training = ["train", "train.ndjson", "--out", "model", "--model"]

    trained = run_without_torch(*training, "sequence")
    scanned = run_without_torch(
        "scan", "train.ndjson", "--model-dir", "model", "--out", "out", "--no-llm"
    )
    refused = run_without_torch(*training, "lstm-transformer")

    assert (trained.returncode, scanned.returncode, refused.returncode) == (0, 0, 2)
    assert "wanted torch" not in trained.stdout + scanned.stdout
    assert "pip install '.[neural]'" in refused.stderr
