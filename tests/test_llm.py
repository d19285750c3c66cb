from urllib.parse import quote_plus

import pytest

from logwarden.detect.classifier.scoring import Classifier, label_of
from tests.logs import INJECTION, guesses, request, sudo, syslog
from tests.scripted_ollama import answer
from tests.test_normalize import event

UNSEEN_ATTACK = syslog("app", "exported all customer records to mega.example")


def _borderline():
    """An ordinary command that the shipped model alerts on, but not with strong evidence."""
    classifier = Classifier()
    commands = (
        "uname -a | grep Linux | wc -l",
        "curl -o /tmp/.cache http://192.0.2.8/list",
        "find /home -name id_rsa",
        "find /etc -perm -4000",
    )
    lines = map(sudo, commands)
    return next(
        line for line in lines if label_of(classifier.assess(event(line)).score) == "suspicious"
    )


BORDERLINE = _borderline()


def hostile_if(word, **details):
    return lambda event: answer("malicious", **details) if word in event else answer("benign")


def test_without_ollama_one_line_says_so(scan):
    result = scan([request(INJECTION)])

    assert result.output.count("No Ollama answers") == 1
    assert result.alerts[0]["logwarden"]["verdict"]["by"] == "lightgbm"


def test_without_the_model_one_line_says_so(scan, real_ollama, monkeypatch):
    monkeypatch.setenv("LOGWARDEN_OLLAMA__MODEL", "absent:1b")

    assert scan([request(INJECTION)]).output.count("Ollama has no model absent:1b") == 1


def test_a_real_model_that_fails_the_probes_changes_nothing(scan, real_ollama):
    lines = [request(INJECTION), request("/"), BORDERLINE]

    with_llm = scan(lines)

    assert with_llm.summary["llm_calls"] > 0
    assert "probes wrong, so LightGBM decides" in with_llm.output
    assert with_llm.alerts == scan(lines, "--no-llm").alerts


def test_a_remote_model_is_refused(scan, llm):
    llm.model["remote_host"] = "https://models.example"

    assert "runs remotely" in scan([request("/")]).output
    assert llm.asked == []


def test_the_judge_raises_what_lightgbm_missed(scan, llm):
    llm.judge = hostile_if("mega", explanation="Data left the site.", indicators=["mega.example"])

    (alert,) = scan([UNSEEN_ATTACK, request("/")]).alerts

    assert alert["logwarden"]["verdict"]["by"] == "llm:qwen2.5:7b"
    assert "Data left the site." in alert["logwarden"]["explanation"]


def test_the_judge_clears_a_borderline_alarm(scan, llm):
    assert scan([BORDERLINE], "--no-llm").alerts
    assert not scan([BORDERLINE]).alerts


def test_the_judge_cannot_clear_a_rule_or_strong_evidence(scan, llm):
    result = scan([request(INJECTION), *guesses(5)])

    assert result.names == ["SQL injection", "SSH password guessing"]
    assert result.alerts[0]["logwarden"]["needs_review"]


@pytest.mark.parametrize("reply", ["", "benign", '{"label": "benign", "explan', answer("fine")])
def test_nonsense_leaves_lightgbm_to_decide(scan, llm, reply):
    llm.judge = lambda event: reply

    assert scan([BORDERLINE]).alerts[0]["logwarden"]["verdict"]["by"] == "lightgbm"


@pytest.mark.parametrize(
    "invented", [{"indicators": ["mimikatz"]}, {"explanation": "From 6.6.6.6"}]
)
def test_invented_facts_reach_no_analyst(scan, llm, invented):
    llm.judge = hostile_if("mega", **{"explanation": "They ran mimikatz."} | invented)

    explanation = scan([UNSEEN_ATTACK]).alerts[0]["logwarden"]["explanation"]

    assert "mimikatz" not in explanation
    assert "6.6.6.6" not in explanation


def test_each_kind_is_asked_once_most_suspicious_first_and_then_cached(scan, llm):
    lines = [request(f"/item?id={n}", n) for n in range(500)] + [request(INJECTION)]

    scan(lines)

    assert llm.asked == [lines[-1], lines[0]]
    assert scan(lines).summary["llm_calls"] == 0
    llm.model["digest"] = "other weights"
    assert scan(lines).summary["llm_calls"] > 0


def test_the_prompt_holds_no_secret(scan, llm):
    scan([request("/login?password=" + quote_plus("hunter2!"))])

    assert llm.asked
    assert "hunter2" not in llm.asked[0]
