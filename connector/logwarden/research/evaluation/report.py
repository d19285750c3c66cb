"""Runs an evaluation, and writes its metrics.json, predictions.csv and report.html."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from logwarden.core.display import as_cell, counted, listed
from logwarden.core.errors import UsageError
from logwarden.core.model_card import GRAPH, read_card
from logwarden.core.records import Document
from logwarden.core.secrets import redact
from logwarden.core.settings import Settings
from logwarden.outputs.folder import evaluation_page
from logwarden.outputs.rendering import render
from logwarden.research.dataset import Dataset
from logwarden.research.evaluation import candidates
from logwarden.research.evaluation.candidates import BASELINES, Fitting
from logwarden.research.evaluation.comparison import Comparison, Plan
from logwarden.research.evaluation.runs import Progress
from logwarden.research.evaluation.scorers import RARITY

SIGNIFICANT = 0.05


def write_results(out: Path, comparison: Comparison, results: Document) -> None:
    out.mkdir(parents=True, exist_ok=True)
    (out / "metrics.json").write_text(json.dumps(results, indent=2, allow_nan=False) + "\n")
    evaluation_page(out).write_text(_page(results), "utf-8")
    ids = [as_cell(redact(example.id)) for example in comparison.tested]
    with (out / "predictions.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["model", "id", "predicted", "score"])
        for model_run in comparison.model_runs:
            rows = zip(ids, model_run.predicted.tolist(), model_run.scores.tolist(), strict=True)
            name = as_cell(model_run.candidate.name)
            table.writerows((name, id, int(flagged), f"{score:.6f}") for id, flagged, score in rows)


def ranked(results: Document) -> list[tuple[str, Document]]:
    models: Document = results["models"]
    return sorted(models.items(), key=lambda each: (-(each[1]["f1"] or 0), each[1]["cost"]))


def conclusion(results: Document) -> str:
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


@dataclass(frozen=True)
class Entries:
    names: Sequence[str]
    folders: Sequence[Path]
    few_shot: bool
    fitting: Fitting
    training_files: Sequence[Path]


def evaluate(
    entries: Entries,
    dataset: Dataset,
    plan: Plan,
    out: Path,
    settings: Settings,
    progress: Progress,
) -> Document:
    cards = list(map(read_card, entries.folders))
    names = list(dict.fromkeys(entries.names))
    kinds = [*names, *(card.kind for card in cards)]
    dataset = dataset.suiting(kinds)
    if dataset.by_pair:
        if others := set(kinds) - {GRAPH, RARITY, "lightgbm", *BASELINES}:
            raise UsageError(f"{listed(sorted(others))} cannot be compared with a model of links.")
        names, plan = list(dict.fromkeys([*names, RARITY])), replace(plan, has_studies=False)
    rows = dataset.rows(settings)
    stored = next((card.sessions for card in cards if card.sessions), None)
    sessions = dataset.sessions_for(rows, kinds, stored)
    if not (names or entries.folders):
        names = candidates.usual_names(rows, sessions, entries.fitting)
    field = [
        *(
            candidates.from_folder(folder, name, settings)
            for folder, name in zip(entries.folders, _names_of(entries.folders, names), strict=True)
        ),
        *(
            each
            for name in names
            for each in candidates.named(name, settings, entries.fitting, rows, entries.few_shot)
        ),
    ]
    known = []
    if entries.training_files:
        known = dataset.examples(
            replace(dataset, files=entries.training_files).rows(settings), sessions
        )

    comparison = Comparison(field, dataset.examples(rows, sessions), known, plan, settings)
    results = comparison.run(progress)
    results["data"] |= {"name": dataset.name, "unit": dataset.unit(sessions)}
    results["warnings"] += [
        f"{candidate.name} was trained on {dataset.name}, so it may have seen these examples."
        for candidate, card in zip(field, cards, strict=False)
        if dataset.name in card.data
    ]
    write_results(out, comparison, results)
    return results


def _names_of(folders: Sequence[Path], taken: list[str]) -> list[str]:
    """Each folder's own name, or its path where that would not tell it apart."""
    names = [folder.resolve().name for folder in folders]
    pairs = zip(names, folders, strict=True)
    return [f"{folder}/" if [*names, *taken].count(name) > 1 else name for name, folder in pairs]
