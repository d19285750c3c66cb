"""What two rounds of 50 labels do for the classifier: python -m benchmarks.feedback DATA_DIR

The classifier is trained without the source. A simulated analyst then labels the events of its
.train file that the classifier got wrong, and then the most doubtful. Errors are counted on .test.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.workloads import rows
from logwarden.core.clock import Clock
from logwarden.detect.classifier.model import SHIPPED
from logwarden.detect.classifier.retraining import SiteTrainer
from logwarden.detect.classifier.scoring import SUSPICIOUS, Classifier
from logwarden.parsers.normalizer import Normalizer
from logwarden.research.shipped import SOURCES
from logwarden.runtime.learning import label_on

ROUNDS, LABELS = 2, 50


def labelled(data, name):
    found = rows(data, name)
    events = Normalizer(Clock()).normalize([("", row) for row in found])
    return [(event, bool(row["label"])) for event, row in zip(events, found, strict=True)]


def errors(classifier, events):
    wrong = [label for e, label in events if (classifier.assess(e).score >= SUSPICIOUS) != label]
    return f"{sum(wrong)} + {len(wrong) - sum(wrong)}"


def simulate(base, stream, test):
    classifier, trees, labels = Classifier(base), None, {}
    yield errors(classifier, test)
    for _ in range(ROUNDS):
        classifier = Classifier(base, trees)
        wanted = len(labels) + LABELS
        by_need = sorted(stream, key=lambda pair: -abs(classifier.assess(pair[0]).score - pair[1]))
        for event, is_attack in by_need:
            label = label_on(event, is_attack, classifier)
            if len(labels) < wanted:
                labels.setdefault(label.id, label)
        result = SiteTrainer(base, classifier.recent_values()).attempt([*labels.values()], trees)
        if result.trees:
            trees = result.trees
            labels = {id: label._replace(is_new=False) for id, label in labels.items()}
        refusal = "" if result.trees else f" ({result.account})"
        yield errors(Classifier(base, trees), test) + refusal


def main(data):
    print("| Source | Misses + false alarms | After 50 labels | After 100 |\n|---|---|---|---|")
    for source in ("web_params", "cmd_linux", "win_process"):
        with tempfile.TemporaryDirectory() as folder:
            base = Path(folder) if source in SOURCES else SHIPPED
            if base != SHIPPED:
                train = [sys.executable, "-m", "logwarden.research.shipped", data / "events"]
                subprocess.run([*train, "--without", source, "--out", base], check=True)
            stream, test = (labelled(data, f"{source}.{part}") for part in ("train", "test"))
            print(f"| `{source}` | {' | '.join(simulate(base, stream, test))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
