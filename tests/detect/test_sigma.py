"""Sigma's semantics, on rules as a user would write them."""

import pytest
import yaml

from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.detect.sigma.loading import load_rules
from tests.logs import at
from tests.parsers.test_normalize import event


def rule(selection, name="base", logsource=None, **more):
    detection = {"selection": selection, "condition": "selection"}
    logsource = logsource or {"category": "process_creation"}
    return {"title": name, "name": name, "logsource": logsource, "detection": detection, **more}


def correlation(type, condition=None, rules=("base",), **more):
    about = {"type": type, "rules": list(rules), "group-by": ["User"], "timespan": "1m", **more}
    return {
        "title": "together",
        "correlation": about | ({"condition": condition} if condition else {}),
    }


@pytest.fixture
def folder(tmp_path):
    def write(*rules):
        (tmp_path / "rules").mkdir(exist_ok=True)
        for position, each in enumerate(rules):
            text = each if isinstance(each, str) else yaml.safe_dump(each)
            (tmp_path / f"rules/{position}.yml").write_text(text)
        return tmp_path / "rules"

    return write


@pytest.mark.parametrize(
    ("selection", "matching", "other"),
    [
        ({"f": "a*c?"}, "AbbCd", "abc"),
        ({"f|cased": "Abc"}, "Abc", "abc"),
        ({"f|contains|all": ["a", "b"]}, "b\na", "a"),
        ({"f|startswith": "a.b"}, "a.bc", "axbc"),
        ({"f|endswith": "\\cmd.exe"}, "C:\\CMD.exe", "C:\\cmd.exe.bak"),
        ({"f|re": r"^a\d+\*\\$"}, "a12*\\", "A12*\\"),
        ({"f|re|i": "^ab"}, "ABc", "cab"),
        ({"f|windash|contains": " -s"}, "x /s", "x s"),
        ({"f|base64offset|contains": "whoami"}, "IHdob2FtaQ==", "whoami"),
        ({"f|wide|base64": "id"}, "aQBkAA==", "aWQ="),
        ({"f|cidr": "10.0.0.0/8"}, "10.2.3.4", "not an address"),
        ({"f|gte": 10}, "10", 9),
        ({"f|neq": 3}, 4, 3),
        ({"f|hour": 3}, "2026-03-02T03:10:00Z", "2026-03-02T04:10:00Z"),
        ({"f": 4624}, "4624", 46240),
        ({"f": True}, True, False),
        ({"f": None}, None, "x"),
        ({"f": ""}, "", "x"),
        ({"f|exists": True}, "x", None),
        ({"f": "b"}, ["a", "b"], ["a", "c"]),
        ({"f|fieldref": "CommandLine"}, "RUN", "run it"),
        ({"f|fieldref|startswith": "CommandLine"}, "run it", "it run"),
    ],
)
def test_modifiers(folder, selection, matching, other):
    engine = SigmaEngine(load_rules([folder(rule(selection))]))

    assert engine.rule_set.problems == []
    assert engine.matches(event({"process.command_line": "run", "f": matching}))
    assert not engine.matches(event({"process.command_line": "run", "f": other}))


def test_a_rule_sees_only_its_log_source(folder):
    engine = SigmaEngine(
        load_rules([folder(rule(["needle"], logsource={"category": "webserver"}))])
    )

    assert engine.matches(event({"url.original": "/a-needle"}))
    assert not engine.matches(event({"process.command_line": "needle"}))


def test_a_filter_narrows_the_rules_that_it_names(folder):
    narrowing = {"rules": ["base"], "selection": {"User": "backup"}, "condition": "not selection"}
    filter = {"title": "f", "logsource": {"category": "process_creation"}, "filter": narrowing}
    engine = SigmaEngine(load_rules([folder(rule({"CommandLine": "tar"}), filter)]))

    assert engine.matches(event({"process.command_line": "tar", "user.name": "ana"}))
    assert not engine.matches(event({"process.command_line": "tar", "user.name": "backup"}))


def runs(*steps, user="ana"):
    return [
        {
            "@timestamp": at(seconds).isoformat(),
            "process.command_line": name,
            "user.name": user,
            "n": n,
        }
        for seconds, name, n in steps
    ]


@pytest.mark.parametrize(
    ("together", "matching", "other"),
    [
        (
            correlation("event_count", {"gt": 1}),
            [(0, "a", 1), (60, "a", 1)],
            [(0, "a", 1), (61, "a", 1)],
        ),
        (
            correlation("value_count", {"field": "n", "gte": 2}),
            [(0, "a", 1), (1, "a", 2)],
            [(0, "a", 1), (1, "a", 1)],
        ),
        (
            correlation("value_sum", {"field": "n", "gte": 10}),
            [(0, "a", 4), (1, "a", 6)],
            [(0, "a", 4), (1, "a", "many")],
        ),
        (
            correlation("value_avg", {"field": "n", "gt": 4}),
            [(0, "a", 1), (1, "a", 9)],
            [(0, "a", 4)],
        ),
        (
            correlation("value_median", {"field": "n", "gt": 4}),
            [(0, "a", 1), (1, "a", 5), (2, "a", 5)],
            [(0, "a", 1), (1, "a", 1), (2, "a", 99)],
        ),
        (
            correlation("temporal", rules=["base", "b"]),
            [(0, "b", 0), (9, "a", 0)],
            [(0, "b", 0)] * 2,
        ),
        (
            correlation("temporal_ordered", rules=["base", "b"]),
            [(0, "a", 0), (9, "b", 0)],
            [(0, "b", 0), (9, "a", 0)],
        ),
    ],
)
def test_correlations_run_on_event_time_per_group(scan, folder, together, matching, other):
    second = [rule({"CommandLine": "b"}, "b")] if "b" in together["correlation"]["rules"] else []
    rules = folder(together, rule({"CommandLine": "a"}), *second)

    (alert,) = scan((runs(*matching) + runs(*other, user="bo"))[::-1], "--rules", rules).alerts

    assert (alert["user"]["name"], alert["logwarden"]["count"]) == ("ana", len(matching))


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ("title: [unclosed", "expected ',' or ']'"),
        (rule({"f": 1}, "x", id=123), "wrong type"),
        ("just words", "not a Sigma rule"),
        (rule({"f|nonsense": 1}, "x"), "Unknown modifier"),
        (rule({"f|re": "(?=a)"}, "x"), "egular expression"),
        (rule({"f|expand": "%admins%"}, "x"), "%admins% has no value"),
        (correlation("event_count", {"lt": 2}), "only gt, gte and eq"),
        (correlation("event_count", {"gt": 2}, rules=["gone"]), "refers to gone"),
    ],
)
def test_a_rule_that_cannot_run_is_named_and_the_others_still_do(scan, folder, broken, reason):
    result = scan(runs((0, "a", 0)), "--rules", folder(broken, rule({"CommandLine": "a"})))

    assert "0.yml" in result.output
    assert reason in result.output
    assert result.names == ["base"]


def test_rules_check_fails_on_a_rule_that_cannot_run(cli, folder):
    assert "base" in cli("rules", "list", "--rules", folder(rule({"f": 1}))).output
    cli("rules", "check", folder(rule({"f": 1})))
    assert "1 rule cannot run" in cli("rules", "check", folder("title: [unclosed"), status=1).output


def test_a_sigmahq_checkout_loads_its_current_rules_only(tmp_path):
    for name in ("rules/windows", "deprecated", "rules-emerging-threats", "regression_data"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "r.yml").write_text(yaml.safe_dump(rule({"f": 1}, name)))

    names = {detector.name for detector in load_rules([tmp_path]).alerting()}

    assert names == {"rules/windows", "rules-emerging-threats"}


@pytest.mark.parametrize(
    "document",
    [
        {
            "winlog": {
                "channel": "Security",
                "event_id": 4688,
                "event_data.NewProcessName": "C:\\reg.exe",
            }
        },
        {"process": {"executable": "C:\\reg.exe", "command_line": "reg query"}},
        {"process.command_line": "reg query"},
    ],
)
def test_windows_fields_are_found_before_and_after_an_ingest_pipeline(folder, document):
    source = {"product": "windows", "category": "process_creation"}
    engine = SigmaEngine(
        load_rules([folder(rule({"Image|endswith": "\\reg.exe"}, logsource=source))])
    )

    assert engine.matches(event(document))


def test_an_event_that_matches_two_counted_rules_counts_once(scan, folder):
    both = correlation("event_count", {"gte": 2}, rules=["base", "b"])
    rules = folder(both, rule({"CommandLine": "a"}), rule({"User": "ana"}, "b"))

    assert scan(runs((0, "a", 0)), "--rules", rules).alerts == []
