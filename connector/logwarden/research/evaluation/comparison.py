"""Runs an evaluation: every candidate on the same examples."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from logwarden.core.display import counted, listed
from logwarden.core.errors import UsageError
from logwarden.core.model_card import GRAPH, read_card
from logwarden.core.records import Document
from logwarden.core.settings import Settings
from logwarden.research.dataset import Dataset
from logwarden.research.evaluation import metrics
from logwarden.research.evaluation.candidates import (
    BASELINES,
    Candidate,
    Fitting,
    candidate_from_folder,
    candidates_named,
    usual_names,
)
from logwarden.research.evaluation.metrics import Breakdown, Confusion, Costs
from logwarden.research.evaluation.report import write_results
from logwarden.research.evaluation.runs import ModelRun, Progress, Round, Split, run_candidate
from logwarden.research.evaluation.scorers import RARITY, LlmScorer, answer_statistics
from logwarden.research.evaluation.studies import study
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.training import duplicates, labels_of


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Which models to compare, and how: the options of `logwarden evaluate`."""

    names: Sequence[str]
    folders: Sequence[Path]
    few_shot: bool
    fitting: Fitting
    training_files: Sequence[Path]
    split: Split
    costs: Costs
    sample: int | None
    leave_out: Sequence[str]
    has_studies: bool


def evaluate(
    plan: Plan, dataset: Dataset, out: Path, settings: Settings, progress: Progress
) -> Document:
    """Compare the models, write the results to `out`, and return what metrics.json holds."""
    cards = list(map(read_card, plan.folders))
    names = list(dict.fromkeys(plan.names))
    kinds = [*names, *(card.kind for card in cards)]
    dataset = dataset.suiting(kinds)
    if dataset.by_pair:
        if others := set(kinds) - {GRAPH, RARITY, "lightgbm", *BASELINES}:
            raise UsageError(f"{listed(sorted(others))} cannot be compared with a model of links.")
        names, plan = list(dict.fromkeys([*names, RARITY])), replace(plan, has_studies=False)
    rows = dataset.rows(settings)
    stored = next((card.sessions for card in cards if card.sessions), None)
    sessions = dataset.sessions_for(rows, kinds, stored)
    if not (names or plan.folders):
        names = usual_names(rows, sessions, plan.fitting)

    # A saved model goes by its folder's name, or by its path if another model has that name.
    folder_names = [folder.resolve().name for folder in plan.folders]
    candidates = []
    for folder, name in zip(plan.folders, folder_names, strict=True):
        is_unique = [*folder_names, *names].count(name) == 1
        candidates.append(
            candidate_from_folder(folder, name if is_unique else f"{folder}/", settings)
        )
    for name in names:
        candidates += candidates_named(name, settings, plan.fitting, rows, plan.few_shot)
    training = []
    if plan.training_files:
        training_rows = replace(dataset, files=plan.training_files).rows(settings)
        training = dataset.examples(training_rows, sessions)

    comparison = _Comparison(candidates, dataset.examples(rows, sessions), training, plan, settings)
    results = comparison.run(progress)
    results["data"] |= {"name": dataset.name, "unit": dataset.unit(sessions)}
    results["warnings"] += [
        f"{candidate.name} was trained on {dataset.name}, so it may have seen these examples."
        for candidate, card in zip(candidates, cards, strict=False)
        if dataset.name in card.data
    ]
    write_results(out, results, comparison.tested, comparison.runs)
    return results


class _Comparison:
    def __init__(
        self,
        candidates: Sequence[Candidate],
        examples: Sequence[LabelledItem],
        training: Sequence[LabelledItem],
        plan: Plan,
        settings: Settings,
    ) -> None:
        """Candidates are trained on `training`, or if it is empty on a split of `examples`."""
        self._candidates, self._plan, self._settings = candidates, plan, settings
        self._seed = plan.split.seed
        if not any(each.fit for each in candidates):
            self._method, rounds = "no split", [Round([], examples)]
        elif training:
            self._method = f"fitted on {counted(len(training), 'other example')}"
            rounds = [Round(training, examples)]
        else:
            self._method, rounds = str(plan.split), plan.split.of(examples)
        self._rounds = [
            Round(each.training, self._sampled(each.tested, len(rounds))) for each in rounds
        ]
        self.tested = [example for each in self._rounds for example in each.tested]
        self._labels = labels_of(self.tested)
        self._folds = np.repeat(np.arange(len(rounds)), [len(each.tested) for each in self._rounds])
        self._has_own_training_set = bool(training)
        self.runs: list[ModelRun] = []

    def _sampled(self, tested: Sequence[LabelledItem], rounds: int) -> Sequence[LabelledItem]:
        if not self._plan.sample:
            return tested
        indices = np.random.default_rng(self._seed).permutation(len(tested)).tolist()
        return [tested[index] for index in sorted(indices[: max(1, self._plan.sample // rounds)])]

    def run(self, progress: Progress) -> Document:
        self.runs = [run_candidate(each, self._rounds, progress) for each in self._candidates]
        breakdown, models, plan = Breakdown(self.tested), {}, self._plan
        for candidate, run in zip(self._candidates, self.runs, strict=True):
            models[run.name] = self._measured(run) | breakdown.of(run.predicted)
            if plan.has_studies:
                progress(f"{run.name}: robustness", Confusion(), len(self.tested))
                scorer, first = run.scorers[0], self._rounds[0]
                models[run.name] |= study(
                    candidate, scorer, first, plan.leave_out, self._settings, self._seed
                )
        predicted = {run.name: run.predicted for run in self.runs}
        return {
            "data": {
                "examples": len(self.tested),
                "attacks": int(self._labels.sum()),
                "method": self._method,
                "seed": self._seed,
            },
            "costs": asdict(plan.costs),
            "models": models,
            "comparisons": metrics.comparisons(self._labels, predicted, self._folds),
            "warnings": list(self._warnings()),
        }

    def _warnings(self) -> Iterator[str]:
        if (attacks := self._labels.sum()) in (0, len(self.tested)):
            kind = "attacks" if attacks else "normal"
            yield f"The scored examples have one class: all are {kind}. Some metrics are undefined."
        if training := self._has_own_training_set and self._rounds[0].training:
            groups = duplicates([*training, *self.tested])
            if repeats := int(np.isin(groups[len(training) :], groups[: len(training)]).sum()):
                yield f"{counted(repeats, 'scored example')} had a duplicate in the training file."
        for run in self.runs:
            if run.unjudged:
                unjudged = counted(run.unjudged, "example")
                yield f"{run.name} could not judge {unjudged}, and so flagged none."

    def _measured(self, run: ModelRun) -> Document:
        found: Document = metrics.measure(self._labels, run.predicted, run.scores) | {
            "threshold": float(np.mean([scorer.threshold for scorer in run.scorers])),
            "cost": Confusion.of(self._labels, run.predicted).cost(self._plan.costs),
            "seconds_per_example": run.seconds / len(self.tested),
            "fitting_seconds": run.fitting_seconds,
            "unjudged": run.unjudged,
            "f1_by_fold": metrics.f1_by_fold(self._labels, run.predicted, self._folds),
            "curves": metrics.curves(self._labels, run.scores),
        }
        if asked := [each for each in run.scorers if isinstance(each, LlmScorer)]:
            found["llm"] = answer_statistics(asked) | (
                asked[0].stability() if self._plan.has_studies else {}
            )
            # A resumed run reads answers that took their time earlier.
            found["seconds_per_example"] = found["llm"]["seconds_per_question"]
        return found
