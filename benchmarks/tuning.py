"""A tuned LLM through real Ollama, beside LightGBM: python -m benchmarks.tuning DATA_DIR"""

import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import confusion_matrix, f1_score

from benchmarks.timing import LOGWARDEN
from benchmarks.workloads import rows
from logwarden.core.settings import Settings
from logwarden.detect.classifier.scoring import SUSPICIOUS, Classifier
from logwarden.llm.model import TUNED
from logwarden.research.evaluation.scorers import LlmScorer
from logwarden.research.labelled import read_labelled
from logwarden.research.shipped import NOT_IN_THE_CONTENT, SOURCES
from logwarden.research.tuning.job import Recipe, tune
from tests import services

# Each with the most events that it gives to a sample. The last three are left out of training.
SETS = {
    ("web_params.test", "cmd_linux.test"): 1000,
    ("win_process.test",): 150,
    ("web_browsing",): 150,
    ("system_loghub",): 150,
}


def train(data, out, tokens):
    paths = [data / f"events/{name}.train.ndjson.gz" for name in SOURCES]
    items = read_labelled(paths, Settings())
    items = [item for item in items if item.category not in NOT_IN_THE_CONTENT]
    wall, cpu = time.perf_counter(), time.process_time()
    card = tune(items, out, Settings(), name=Settings().ollama.model, recipe=Recipe(tokens))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"Tuned in {wall / 60:.1f} min, {cpu / 60:.1f} min of CPU time. {card.metrics}\n")


def quality(labels, flagged):
    (right, wrong), (missed, found) = confusion_matrix(labels, flagged, labels=[False, True])
    f1 = f"{f1_score(labels, flagged):.3f}" if any(labels) else ""
    return f"{f1} | {found} of {found + missed} | {wrong} of {right + wrong}"


def alone(path):
    """Every event is put to each model, with no rules and no limit on the site's share."""
    items = read_labelled([path], Settings())
    labels, events = np.array([item.label for item in items]), [item.events[0] for item in items]
    classifier, settings = Classifier(), Settings()
    judges = {
        "LightGBM": lambda: np.array([classifier.assess(event).score for event in events]),
        "Tuned LLM": lambda: LlmScorer(settings.ollama.model, settings).score_events(events),
    }
    for name, judge in judges.items():
        began = time.perf_counter()
        flagged = judge() >= SUSPICIOUS
        seconds = (time.perf_counter() - began) / len(events)
        yield f"{name} | {quality(labels, flagged)} | {seconds:.2g}"


def scanned(path, labels, *options):
    command = [*LOGWARDEN, "scan", path, "--out", path.parent, "--verdicts", *options]
    subprocess.run(command, check=True, capture_output=True)
    verdicts = map(json.loads, (path.parent / "verdicts.ndjson").read_bytes().splitlines())
    summary = json.loads((path.parent / "summary.json").read_bytes())
    assert not summary["llm_unjudged"], summary
    figures = quality(labels, [verdict["label"] != "benign" for verdict in verdicts])
    return f"{figures} | {summary['llm_calls']} calls"


def measure(data, work, most):
    subprocess.run([*LOGWARDEN, "qualify"], check=False)
    print("\n| Data | Judge | F1 | Attacks found | False alarms | Seconds |")
    print("|---|---|--:|--:|--:|--:|")
    for names, size in SETS.items():
        pool = [row for name in names for row in rows(data, name)]
        places = random.Random(0).sample(range(len(pool)), min(len(pool), most or size))
        sample = [pool[place] for place in sorted(places)]
        path = work / "sample.ndjson"
        path.write_text("\n".join(map(json.dumps, sample)))
        labels = [bool(row["label"]) for row in sample]
        for line in (
            *alone(path),
            f"`scan --no-llm` | {scanned(path, labels, '--no-llm')}",
            f"`scan` | {scanned(path, labels)}",
        ):
            print(f"| {', '.join(names)} | {line} |", flush=True)
    print(f"\nLoad average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--model", help="One that an earlier run imported, to skip the training.")
@click.option("--most", type=int, help="Events to sample from each set.")
@click.option("--tokens", default=Recipe().tokens, help="How much to train on.")
def main(data, model, most, tokens):
    with services.ollama() as server, tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "LOGWARDEN_STATE_DIR": f"{folder}/state",
            "LOGWARDEN_OLLAMA__URL": server.url,
            "LOGWARDEN_OLLAMA__MODEL": model or TUNED,
            "LOGWARDEN_OLLAMA__BUDGET_SECONDS": "3600",
        }
        if not model:
            train(data, Path(folder, "model"), tokens)
        measure(data, Path(folder), most)


if __name__ == "__main__":
    main()
