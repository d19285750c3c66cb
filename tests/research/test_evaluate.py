"""`evaluate`: its figures, its splits, and each kind of model."""

import json
import sys
from pathlib import Path

import pytest
from sklearn import metrics

from logwarden.core.settings import Settings
from logwarden.research.evaluation.runs import Split
from logwarden.research.labelled import Columns, read_examples
from tests.labelled import Evaluated, flows, lines, write
from tests.logs import INJECTION, guesses, request
from tests.scripted_ollama import MODEL, answer

ATTACKS = [request(INJECTION), *guesses(12, start=60)]
MIXED = [
    *({"message": line, "label": 1} for line in ATTACKS),
    *({"message": request(f"/{page}", 99, address="198.51.100.4"), "label": 0} for page in "abc"),
]


def models(*names):
    return [part for name in names for part in ("--model", name)]


def test_the_figures_follow_from_the_predictions(cli):
    rows = [row | {"label": row["label"] ^ (n % 9 == 0)} for n, row in enumerate(flows())]
    costs = ("--breach-cost", 100, "--investigation-cost", 1)

    result = Evaluated(cli, write("a.csv", rows), *models("linear-svm"), "--folds", 3, *costs)

    found = result.models["linear-svm"]
    assert sorted(map(int, result.column("id"))) == list(range(len(rows)))
    labels = [rows[int(id)]["label"] for id in result.column("id")]
    predicted = list(map(int, result.column("predicted")))
    scores = list(map(float, result.column("score")))
    (passed, false_alarms), (missed, _) = metrics.confusion_matrix(labels, predicted)
    expected = {
        "accuracy": metrics.accuracy_score(labels, predicted),
        "precision": metrics.precision_score(labels, predicted),
        "recall": metrics.recall_score(labels, predicted),
        "f1": metrics.f1_score(labels, predicted),
        "false_positive_rate": false_alarms / (false_alarms + passed),
        "false_negative_rate": missed / sum(labels),
        "roc_auc": metrics.roc_auc_score(labels, scores),
        "average_precision": metrics.average_precision_score(labels, scores),
    }
    for name, value in expected.items():
        low, high = found["intervals"][name]
        assert found[name] == pytest.approx(value, abs=1e-3)
        assert value - 0.1 < low < value < high < value + 0.1
    assert found["cost"] == 100 * missed + false_alarms
    assert len(found["f1_by_fold"]) == 3


def test_by_default_it_compares_what_needs_no_service(cli):
    result = Evaluated(cli, write("a.csv", flows()))

    assert list(result.models) == ["lightgbm", "random-forest", "linear-svm", "isolation-forest"]
    found = result.models["lightgbm"]
    assert list(found["permutation_importance"]) == ["Rate", "Proto"]
    assert next(iter(found["shap_importance"])) == "Rate"
    assert (found["unseen"]["flood"]["recall"], found["unseen"]["flood"]["recall_left_out"]) == (
        1,
        0,
    )
    assert found["noise"]["f1_with_noise"] < found["noise"]["f1"] == 1
    assert found["by_category"]["probe"]["recall"] == 1
    chances = {pair["models"][1]: pair["mcnemar_p"] for pair in result.metrics["comparisons"][:3]}
    assert chances["isolation-forest"] < 0.05 < chances["random-forest"]
    assert "not significantly fewer errors than" in result.output
    assert result.page.count("<polyline") == 3 * 4


@pytest.mark.parametrize("imbalance", ["weights", "smote"])
def test_evening_out_the_classes_finds_more_of_a_rare_one(cli, imbalance):
    rows = [
        row | {"label": int(row["Rate"] > 5 and n % 4 == 0)} for n, row in enumerate(flows(600))
    ]
    arguments = (write("a.csv", rows), *models("linear-svm", "xgboost", "lightgbm"), "--quick")

    plain = Evaluated(cli, *arguments)
    even = Evaluated(cli, *arguments, "--imbalance", imbalance)

    assert even.models["linear-svm"]["recall"] > plain.models["linear-svm"]["recall"] + 0.5
    assert even.column("id") == plain.column("id")
    for name in ("xgboost", "lightgbm"):
        assert even.models[name]["brier_score"] != plain.models[name]["brier_score"]


@pytest.mark.parametrize("by", ["stratified", "grouped", "time"])
@pytest.mark.parametrize("folds", [None, 3])
def test_duplicates_and_groups_never_straddle_a_split(by, folds):
    originals = list(flows(90))
    rows = [
        originals[n // 2 if n % 7 else n // 7] | {"id": n, "site": n, "time": 1_800_000_000 - n}
        for n in range(180)
    ]
    rows = [row | {"site": row["site"] // 4} for row in rows]
    columns = Columns(group="site" if by == "grouped" else None)
    if by != "grouped":
        rows = [row | {"site": 0} for row in rows]
    examples = read_examples([Path(write("a.ndjson", rows))], Settings(), columns)

    def values(side, *names):
        return {tuple(rows[int(each.id)][name] for name in names) for each in side}

    for each in Split(by, folds).of(examples):
        training, tested = each.training, each.tested
        assert training and tested
        if by == "grouped":
            assert values(training, "site").isdisjoint(values(tested, "site"))
        else:
            assert values(training, "Rate", "Jitter").isdisjoint(values(tested, "Rate", "Jitter"))
        if by == "time":
            assert max(values(training, "time")) < min(values(tested, "time"))


def test_a_training_file_replaces_the_split_and_its_overlap_is_named(cli):
    write("a.csv", flows())
    write("b.csv", [*flows(5), *flows(50, seed=1)])

    result = Evaluated(cli, "b.csv", "--train", "a.csv", *models("lightgbm"), "--quick")

    assert len(result.predictions) == 55
    assert "5 scored examples had a duplicate" in result.output


def test_the_pipeline_decides_as_scan_does_and_errors_that_repeat_are_named(cli, scan):
    result = Evaluated(cli, write("a.ndjson", MIXED), *models("pipeline", "shipped"), "--no-llm")

    flagged = [str(int(verdict["label"] != "benign")) for verdict in scan(MIXED).verdicts]
    assert result.column("predicted")[: len(MIXED)] == flagged
    assert result.models["pipeline"]["f1"] == 1
    errors = result.models["shipped"]["errors"]
    assert (errors["systematic"], errors["sporadic"]) == (12, 0)
    assert "Failed password" in errors["kinds"][0]["kind"]


@pytest.mark.parametrize(
    ("label", "text", "options"),
    [
        ("is_vulnerability", "raw_log", ()),
        ("Kind", "Line", ("--label-column", "kind", "--text-column", "line", "--normal-label", 0)),
    ],
)
def test_other_layouts_are_read_and_broken_down_by_source(cli, label, text, options):
    rows = (
        {"log_id": n, "source": "ssh" if "sshd" in line else "web", text: line, label: is_attack}
        for n, (line, is_attack) in enumerate(map(dict.values, MIXED))
    )

    result = Evaluated(cli, write("a.csv", rows), *models("shipped"), *options)

    by_source = result.models["shipped"]["by_source"]
    assert {name: part["recall"] for name, part in by_source.items()} == {"ssh": 0, "web": 1}


@pytest.mark.parametrize(
    ("sessions", "options", "ids"),
    [
        ("a" * 13 + "bbb", (), ["a", "b"]),
        ("a" * 14 + "bb", (), range(16)),
        ("aabcdefghijklmno", (), range(16)),
        ("a" * 13 + "bbb", ("--by-event",), range(16)),
        ("a" * 14 + "bb", ("--by-session",), ["a", "b"]),
    ],
)
def test_sessions_are_judged_where_the_labels_are_about_them(cli, sessions, options, ids):
    rows = (row | {"session": key} for row, key in zip(MIXED, sessions, strict=True))

    result = Evaluated(cli, write("a.ndjson", rows), *models("shipped"), "--quick", *options)

    assert result.column("id") == list(map(str, ids))


def test_hostile_text_stays_text_and_secrets_stay_out(cli):
    rows = [
        {"message": "<script>x</script> password=hunter", "label": 1, "category": "<b>"}
        | {"session": f"=cmd|{number}"}
        for number in range(4)
    ]

    result = Evaluated(cli, write("a.ndjson", rows), *models("shipped"))

    assert "one class: all are attacks" in result.output
    assert result.column("id")[0] == "'=cmd|0"
    assert "&lt;script&gt;" in result.page
    assert "<script" not in result.page
    assert "hunter" not in result.page + json.dumps(result.metrics)


def test_an_llm_is_measured_with_and_without_examples(cli, llm):
    def judge(event):
        if "saved" in event:
            return "I would rather not say."
        if "ledger" in llm.examples[-1][0] and "exported" in event:
            return answer("malicious")
        return answer("suspicious" if "hostile?" in llm.prompts[-1] else "benign", "text")

    llm.judge = judge
    rows = list(lines(48))

    result = Evaluated(cli, write("a.ndjson", rows), *models(f"ollama:{MODEL}"), "--few-shot")

    alone, shown = result.models.values()
    assert (alone["recall"], shown["recall"]) == (0, 1)
    tested = [rows[int(id)]["message"] for id in set(result.column("id"))]
    assert alone["llm"]["parse_rate"] == sum("saved" not in line for line in tested) / len(tested)
    assert (alone["llm"]["uncertain_share"], alone["llm"]["label_stability"]) == (0, 0)
    examples = {event for event, _ in llm.examples if "ledger" in event}
    assert examples
    assert examples.isdisjoint(tested)
    assert "Language models" in result.page


def test_an_interrupted_llm_run_resumes(cli, llm):
    arguments = (write("a.ndjson", lines(10)), *models("llm"), "--quick")
    llm.judge = lambda event: answer("benign") if len(llm.asked) < 7 else 1 / 0
    cli("evaluate", *arguments, "--out", "results", status=1)
    llm.judge = lambda event: answer("benign")

    result = Evaluated(cli, *arguments)

    assert len(result.predictions) == 10
    assert len(llm.asked) == 10 + 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (models("forest"), 2, "There is no model 'forest'. Choose from shipped"),
        (models("llm"), 1, "No Ollama answers"),
        (models("xgboost"), 2, "pip install '.[baselines]'"),
        (["--feedback"], 2, "either labelled files or --feedback"),
        (["--split", "grouped"], 2, "needs --group-by"),
        (["--group-by", "site"], 1, "no column site"),
        (["--group-by", "category"], 1, "too few to split"),
        ([*models("shipped"), "--by-session"], 1, "No record has a session key"),
        ([*models("lightgbm"), "--leave-out", "worm"], 1, "No attack of the category worm"),
    ],
)
def test_what_cannot_be_done_is_explained(cli, monkeypatch, arguments, status, message):
    monkeypatch.setitem(sys.modules, "xgboost", None)

    result = cli("evaluate", write("a.csv", flows()), *arguments, "--out", "out", status=status)

    assert message in result.output
