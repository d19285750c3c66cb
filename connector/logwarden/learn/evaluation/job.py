"""Labelled examples and the names of models in, a folder of results out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from logwarden.errors import UsageError
from logwarden.learn.evaluation import contenders
from logwarden.learn.evaluation.baselines import BASELINES
from logwarden.learn.evaluation.comparison import Comparison, Plan
from logwarden.learn.evaluation.contenders import Fitting
from logwarden.learn.evaluation.results import write_results
from logwarden.learn.evaluation.scorers import RARITY
from logwarden.learn.evaluation.trials import Progress
from logwarden.learn.material import Material
from logwarden.models.card import GRAPH, read_card
from logwarden.records import Document
from logwarden.settings import Settings
from logwarden.text.display import listed


@dataclass(frozen=True)
class Entries:
    names: Sequence[str]
    folders: Sequence[Path]
    few_shot: bool
    fitting: Fitting
    training_files: Sequence[Path]


def evaluate(
    entries: Entries,
    material: Material,
    plan: Plan,
    out: Path,
    settings: Settings,
    progress: Progress,
) -> Document:
    cards = list(map(read_card, entries.folders))
    names = list(dict.fromkeys(entries.names))
    kinds = [*names, *(card.kind for card in cards)]
    material = material.suiting(kinds)
    if material.by_pair:
        if others := set(kinds) - {GRAPH, RARITY, "lightgbm", *BASELINES}:
            raise UsageError(f"{listed(sorted(others))} cannot be compared with a model of links.")
        names, plan = list(dict.fromkeys([*names, RARITY])), replace(plan, has_studies=False)
    rows = material.rows(settings)
    stored = next((card.sessions for card in cards if card.sessions), None)
    sessions = material.sessions_for(rows, kinds, stored)
    if not (names or entries.folders):
        names = contenders.usual_names(rows, sessions, entries.fitting)
    field = [
        *(
            contenders.from_folder(folder, name, settings)
            for folder, name in zip(entries.folders, _names_of(entries.folders, names), strict=True)
        ),
        *(
            each
            for name in names
            for each in contenders.named(name, settings, entries.fitting, rows, entries.few_shot)
        ),
    ]
    known = []
    if entries.training_files:
        known = material.examples(
            replace(material, files=entries.training_files).rows(settings), sessions
        )

    comparison = Comparison(field, material.examples(rows, sessions), known, plan, settings)
    results = comparison.run(progress)
    results["data"] |= {"name": material.name, "unit": material.unit(sessions)}
    results["warnings"] += [
        f"{contender.name} was trained on {material.name}, so it may have seen these examples."
        for contender, card in zip(field, cards, strict=False)
        if material.name in card.data
    ]
    write_results(out, comparison, results)
    return results


def _names_of(folders: Sequence[Path], taken: list[str]) -> list[str]:
    """Each folder's own name, or its path where that would not tell it apart."""
    names = [folder.resolve().name for folder in folders]
    pairs = zip(names, folders, strict=True)
    return [f"{folder}/" if [*names, *taken].count(name) > 1 else name for name, folder in pairs]
