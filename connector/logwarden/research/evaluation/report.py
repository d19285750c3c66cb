"""Writes an evaluation's metrics.json, predictions.csv and report.html."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path

from logwarden.core.display import as_cell, counted
from logwarden.core.records import Document
from logwarden.core.secrets import redact
from logwarden.outputs.folder import evaluation_page
from logwarden.outputs.rendering import render
from logwarden.research.evaluation.runs import ModelRun
from logwarden.research.labelled import LabelledItem

SIGNIFICANT = 0.05


def write_results(
    out: Path, results: Document, tested: Sequence[LabelledItem], runs: Sequence[ModelRun]
) -> None:
    out.mkdir(parents=True, exist_ok=True)
    (out / "metrics.json").write_text(json.dumps(results, indent=2, allow_nan=False) + "\n")
    evaluation_page(out).write_text(_page(results), "utf-8")
    ids = [as_cell(redact(example.id)) for example in tested]
    with (out / "predictions.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["model", "id", "predicted", "score"])
        for run in runs:
            rows = zip(ids, run.predicted.tolist(), run.scores.tolist(), strict=True)
            name = as_cell(run.name)
            table.writerows((name, id, int(flagged), f"{score:.6f}") for id, flagged, score in rows)


def ranked(results: Document) -> list[tuple[str, Document]]:
    """The models by falling F1, and then by rising cost."""
    models: Document = results["models"]
    return sorted(models.items(), key=lambda each: (-(each[1]["f1"] or 0), each[1]["cost"]))


def conclusion(results: Document) -> str:
    """A sentence on whether the best model is significantly better than the others."""
    (best, figures), *others = ranked(results)
    if not (others and figures["f1"]):
        return ""
    unsettled = [
        name
        for pair in results["comparisons"]
        if best in pair["models"]
        for name, wins in zip(pair["models"], pair["alone_right"], strict=True)
        if name != best and (pair["mcnemar_p"] >= SIGNIFICANT or wins == max(pair["alone_right"]))
    ]
    if unsettled:
        rivals = " or ".join(unsettled)
        return f"{best} has the highest F1, but not significantly fewer errors than {rivals}."
    return f"{best} has the highest F1, and significantly fewer errors than each other model."


def described(examples: int, unit: str, positives: int) -> str:
    of_them = (
        f"{positives:,} within an incident" if unit == "pair" else counted(positives, "attack")
    )
    return f"{counted(examples, unit)}, {of_them}"


def figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2%}" if value < 0.1 else f"{value:.1%}"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def _page(results: Document) -> str:
    formats = {each.__name__: each for each in (described, figure, percent, duration)}
    findings = {"ranked": ranked(results), "conclusion": conclusion(results)}
    return render(
        "evaluation/report.html", None, significant=SIGNIFICANT, **results, **findings, **formats
    )
