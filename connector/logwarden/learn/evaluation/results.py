"""An evaluation's files: metrics.json, predictions.csv and report.html."""

import csv
import json
from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from logwarden.bundled import TEMPLATES
from logwarden.learn.evaluation.comparison import Comparison
from logwarden.records import Document
from logwarden.text.display import counted, printable
from logwarden.text.secrets import redact

SIGNIFICANT = 0.05


def write_results(out: Path, comparison: Comparison, results: Document) -> None:
    out.mkdir(parents=True, exist_ok=True)
    (out / "metrics.json").write_text(json.dumps(results, indent=2, allow_nan=False) + "\n")
    (out / "report.html").write_text(_page(results), "utf-8")
    ids = [_as_text(redact(example.id)) for example in comparison.tested]
    with (out / "predictions.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["model", "id", "predicted", "score"])
        for trial in comparison.trials:
            rows = zip(ids, trial.predicted.tolist(), trial.scores.tolist(), strict=True)
            name = _as_text(trial.contender.name)
            table.writerows((name, id, int(flagged), f"{score:.6f}") for id, flagged, score in rows)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def ranked(results: Document) -> list[tuple[str, Document]]:
    models: Document = results["models"]
    return sorted(models.items(), key=lambda each: (-(each[1]["f1"] or 0), each[1]["cost"]))


def conclusion(results: Document) -> str:
    (best, _), *others = ranked(results)
    if not others:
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


def figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2%}" if value < 0.1 else f"{value:.1%}"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def _page(results: Document) -> str:
    environment = SandboxedEnvironment(
        loader=FileSystemLoader(TEMPLATES / "evaluation"),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {each.__name__: each for each in (counted, figure, percent, duration)}
    page = environment.get_template("report.html")
    return page.render(
        results, ranked=ranked(results), conclusion=conclusion(results), significant=SIGNIFICANT
    )
