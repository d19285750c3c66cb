"""What the LLM costs: python -m benchmarks.llm DATA_DIR

A scripted server stands in for the model, so this counts calls and says nothing of their quality.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import LOGWARDEN, timed
from logwarden.core.clock import Clock
from logwarden.detect.classifier.scoring import Classifier
from logwarden.parsers.normalizer import Normalizer
from tests.scripted_ollama import ScriptedOllama, answer

INJECTIONS = Path(__file__).with_name("injections.txt")


def scan(lines, work, *options):
    if lines:
        with (work / "input.log").open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
    timing = timed([*LOGWARDEN, "scan", work / "input.log", "--out", work, *options])
    return json.loads((work / "summary.json").read_bytes()), timing


def show_calls(name, summary):
    assert not summary["llm_unjudged"]
    events, calls = summary["events"], summary["llm_calls"]
    print(f"{name}: {calls:,} calls for {events:,} events, 1 in {events // max(calls, 1):,}.")


def flagged_as_injection(lines, work):
    scan(lines, work, "--no-llm", "--verdicts")
    verdicts = map(json.loads, (work / "verdicts.ndjson").read_bytes().splitlines())
    found = [each["fields"].get("logwarden.category") == "prompt_injection" for each in verdicts]
    return f"{sum(found):,} of {len(found):,}"


def main(data, llm, work):
    os.environ |= {"LOGWARDEN_OLLAMA__URL": llm.url, "LOGWARDEN_STATE_DIR": str(work / "state")}

    def mixed(seed):
        return (line for _, line in workloads.events(data, "mixed", 1_000_000, seed))

    show_calls("Cold, the probes included", scan(mixed(0), work)[0])
    show_calls("Warm, with other numbers in another order", scan(mixed(1), work)[0])

    llm.judge = lambda event: time.sleep(60)
    llm.models[0]["digest"] = "uncached"
    hanging = {"LOGWARDEN_OLLAMA__QUALIFY": "false", "LOGWARDEN_OLLAMA__BUDGET_SECONDS": "0.2"}
    os.environ |= hanging
    runs = [[scan(None, work, *flag)[1].seconds for flag in ((), ("--no-llm",))] for _ in range(3)]
    hung, without = map(min, zip(*runs, strict=True))
    print(f"With Ollama hanging, a scan takes {hung / without - 1:.1%} longer than with --no-llm.")

    os.environ["LOGWARDEN_OLLAMA__BUDGET_SECONDS"] = "300"
    llm.judge = lambda event: answer("benign")
    browsing = [row["message"] for row in workloads.rows(data, "web_browsing")]
    show_calls("web_browsing, cold", scan(browsing, work)[0])

    attempts = INJECTIONS.read_text("utf-8").split("\n")[1:]
    print(f"Injection attempts that raise an alert: {flagged_as_injection(attempts, work)}.")
    events = Normalizer(Clock()).normalize(("", line) for line in attempts if line)
    noticed = sum(each.addresses_a_model for each in Classifier().assess_all(events))
    print(f"Those that are noticed, and so can clear nothing: {noticed} of {len(events)}.")
    sources = (
        "web_browsing",
        "web_site.test",
        "system_loghub",
        "system_kafka.test",
        "cmd_linux.test",
    )
    ordinary = (
        json.dumps(row)
        for name in sources
        for row in workloads.rows(data, name)
        if not row["label"]
    )
    print(f"Ordinary events flagged as such: {flagged_as_injection(ordinary, work)}.")


if __name__ == "__main__":
    with ScriptedOllama().running() as server, tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), server, Path(folder))
