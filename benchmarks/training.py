"""`train`, `evaluate` and `scan` on public data: python -m benchmarks.training DATA_DIR [SET...]"""

import csv
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import LOGWARDEN, timed

SETS = (
    "flows/unsw_nb15",
    "flows/cicids2017",
    "flows/cicids2018",
    "other/card_fraud",
    "other/comments",
)


def duration(*arguments):
    return f"{timed([*LOGWARDEN, *arguments]).seconds:.0f} s"


def differences(out):
    """A rule or the classifier may flag an event first, and then its verdict is not the model's."""
    with (out / "predictions.csv").open() as file:
        predicted = [row["predicted"] == "1" for row in csv.DictReader(file)]
    verdicts = map(json.loads, (out / "verdicts.ndjson").read_bytes().splitlines())
    return sum(
        flagged != (verdict["label"] != "benign")
        for flagged, verdict in zip(predicted, verdicts, strict=True)
        if verdict["label"] == "benign" or verdict["by"].startswith("model:")
    )


def measure(data, name, out):
    train, test = (next(data.glob(f"{name}.{part}.*")) for part in ("train", "test"))
    using = ("--model-dir", out / "model", "--out", out, "--no-llm")
    seconds = [
        duration("train", train, "--out", out / "model"),
        duration("evaluate", test, *using),
        duration("scan", test, "--verdicts", *using),
    ]
    model = json.loads((out / "metrics.json").read_bytes())["models"]["model"]
    rates = [f"{model[rate]:.4f}" for rate in ("precision", "recall", "f1", "false_positive_rate")]
    interval = "{:.3f} to {:.3f}".format(*model["intervals"]["f1"])
    return [name, *rates, interval, *seconds, str(differences(out))]


def main(data, *names):
    print(
        "| Data | Precision | Recall | F1 | FPR | F1, 95% | train | evaluate | scan | Differing |"
    )
    print("|---" * 10 + "|")
    for name in names or SETS:
        with tempfile.TemporaryDirectory() as folder:
            print("|", " | ".join(measure(Path(data), name, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
