"""Every bundled rule against its own examples."""

import json

import pytest
import yaml

from logwarden.core.settings import RULES, Settings
from logwarden.detect.sigma.loading import load_rules
from logwarden.detect.sigma.rules import rule_files
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.database import Database
from logwarden.store.findings import FindingStore
from tests.logs import intrusion

START = 1_772_445_600
BUNDLED = {
    f"{path.parent.name}/{path.stem}": next(yaml.safe_load_all(path.read_text()))
    for path in rule_files(RULES)
}


@pytest.fixture(scope="module")
def fires():
    pipeline = Pipeline(Settings().without_llm(), Database())

    def run(rule, examples):
        records = [(str(n), record) for n, record in enumerate(expand(examples))]
        pipeline.database.sql.executescript("DELETE FROM findings; DELETE FROM sightings")
        pipeline._drop_caches()
        pipeline.process(records)
        pipeline.correlate()
        store = FindingStore(pipeline.database)
        findings = (finding for ref, _ in records for finding in store.of_event(ref))
        return any(each.detector == rule["id"] and each.fired_at is not None for each in findings)

    with pipeline.database:
        yield run


def expand(examples):
    for example in examples:
        repeated = isinstance(example, dict) and "times" in example
        for n in range(1, example["times"] + 1) if repeated else [1]:
            event = example["event"] if repeated else example
            if repeated and "every" in example:
                event = event | {"@timestamp": START + n * example["every"]}
            yield json.loads(json.dumps(event).replace("{n}", str(n)))


# No event can carry the LLM's signal by itself, so test_llm.py has that rule's examples.
@pytest.mark.parametrize("name", sorted(BUNDLED.keys() - {"general/suspicious_events_add_up"}))
def test_a_rule_fires_on_its_matching_examples_only(fires, name):
    rule = BUNDLED[name]
    match, miss = rule["examples"]["match"], rule["examples"]["miss"]
    each_alone = [it if isinstance(it, list) else [it] for it in match]
    scenarios = [match] if "correlation" in rule else each_alone

    assert [fires(rule, scenario) for scenario in scenarios] == [True] * len(scenarios)
    assert miss
    assert not fires(rule, miss)


def test_every_bundled_rule_loads_and_names_its_technique():
    rule_set = load_rules([RULES])
    alerting = rule_set.alerting()

    assert rule_set.problems == []
    assert len(alerting) == len(BUNDLED)
    # Another tool's alert, or a mix of weak signals, could be any technique.
    assert sum(not (each.techniques and each.tactics) for each in alerting) == 5


def test_a_damaged_rule_cache_costs_only_time(scan, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    first = scan(intrusion(), "--no-llm").alerts
    (cached,) = (tmp_path / "cache/logwarden/rules").iterdir()
    assert scan(intrusion(), "--no-llm").alerts == first

    cached.write_bytes(cached.read_bytes()[:1000])

    assert scan(intrusion(), "--no-llm").alerts == first
