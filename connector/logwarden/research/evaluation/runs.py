"""Splits the examples, and fits and scores one candidate on each fold."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Literal

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import TimeSeriesSplit

from logwarden.core.display import listed
from logwarden.core.errors import InputError, UsageError
from logwarden.inputs.files import BATCH_RECORDS
from logwarden.research.evaluation.candidates import Candidate
from logwarden.research.evaluation.metrics import Confusion
from logwarden.research.evaluation.scorers import LlmScorer, PipelineScorer, Scorer
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.base import Scores
from logwarden.research.models.records import MatrixScorer
from logwarden.research.models.training import (
    Fold,
    Indices,
    Labels,
    duplicates,
    labels_of,
    numbered,
    stratified_folds,
)

PARTS = 4
"""Without cross-validation, one of this many parts is held out."""
Progress = Callable[[str, Confusion, int], None]
"""Called with the current task, the results so far, and the number of examples to score."""


@dataclass(frozen=True)
class Round:
    training: Sequence[LabelledItem]
    tested: Sequence[LabelledItem]


@dataclass(frozen=True)
class Split:
    by: Literal["stratified", "grouped", "time"] = "stratified"
    folds: int | None = None
    seed: int = 0

    def __str__(self) -> str:
        order = "by time, without repeats of earlier examples" if self.by == "time" else self.by
        return f"{self.folds} folds, {order}" if self.folds else f"one split, {order}"

    def of(self, examples: Sequence[LabelledItem]) -> list[Round]:
        return [
            Round([examples[index] for index in training], [examples[index] for index in tested])
            for training, tested in self._folds(examples)
        ]

    def _folds(self, examples: Sequence[LabelledItem]) -> list[Fold]:
        groups = _inseparable(examples)
        if self.by == "time":
            return self._by_time(examples, groups)
        labels = labels_of(examples)
        folds = stratified_folds(labels, groups, self.folds or PARTS, self.seed)
        if self.folds:
            return folds
        # One large group can take most of a class with it.
        return [min(folds, key=lambda fold: _unevenness(labels, fold[1]))]

    def _by_time(self, examples: Sequence[LabelledItem], groups: Indices) -> list[Fold]:
        """Test on later examples, except duplicates of earlier ones. Ties keep file order."""
        order = np.argsort([example.events[0].time for example in examples], kind="stable")
        if len(order) <= (self.folds or PARTS):
            raise InputError(f"{len(order)} examples are too few to split.")
        parts = list(TimeSeriesSplit(self.folds or PARTS - 1).split(order))
        folds = []
        for earlier, later in parts if self.folds else parts[-1:]:
            is_new = ~np.isin(groups[order[later]], groups[order[earlier]])
            if is_new.any():
                folds.append((np.sort(order[earlier]), np.sort(order[later][is_new])))
        if not folds:
            raise InputError("Every later example repeats an earlier one, so none can be scored.")
        return folds


def _unevenness(labels: Labels, tested: Indices) -> float:
    shares = [np.isin(np.flatnonzero(labels == each), tested).mean() for each in set(labels)]
    return float(sum(abs(share - 1 / PARTS) + (share in (0, 1)) for share in shares))


def _inseparable(examples: Sequence[LabelledItem]) -> Indices:
    """Number the sets of examples that must not be split: duplicates, groups and their chains."""
    copies = duplicates(examples)
    groups = len(examples) + numbered(each.group or index for index, each in enumerate(examples))
    links = coo_matrix((np.ones(len(examples)), (copies, groups)), shape=(2 * len(examples),) * 2)
    return numbered(connected_components(links, directed=False)[1][copies])


@dataclass(frozen=True)
class ModelRun:
    """One candidate's results. The arrays hold every round's test examples, in order."""

    name: str
    scorers: list[Scorer]
    scores: Scores
    predicted: Labels
    unjudged: int
    seconds: float
    fitting_seconds: float


def run_candidate(candidate: Candidate, rounds: Sequence[Round], progress: Progress) -> ModelRun:
    name, tested = candidate.name, [example for each in rounds for example in each.tested]
    scorers, parts = list[Scorer](), list[tuple[Scores, Labels]]()
    so_far, seconds, fitting_seconds = Confusion(), 0.0, 0.0
    for each in rounds if candidate.fit else [Round([], tested)]:
        progress(name, so_far, len(tested))
        began = time.perf_counter()
        scorers.append(scorer := candidate.scorer(each.training))
        fitting_seconds += time.perf_counter() - began
        if not candidate.fit:
            _check_columns(name, scorer, each.tested)
        size = {LlmScorer: 1, PipelineScorer: len(tested)}.get(type(scorer), BATCH_RECORDS)
        for batch in batched(each.tested, size, strict=False):
            began = time.perf_counter()
            scores = scorer.scores(batch)
            seconds += time.perf_counter() - began
            parts.append((scores, predicted := scores >= scorer.threshold))
            so_far += Confusion.of(labels_of(batch), predicted)
            progress(name, so_far, len(tested))
    scores, predicted = map(np.concatenate, zip(*parts, strict=True))
    if (unjudged := int(np.isnan(scores).sum())) == len(tested):
        raise UsageError(f"{name} fits none of the examples. It needs {scorer.needs}.")
    scores = np.nan_to_num(scores).clip(0, 1)
    return ModelRun(name, scorers, scores, predicted, unjudged, seconds, fitting_seconds)


def _check_columns(name: str, scorer: Scorer, examples: Sequence[LabelledItem]) -> None:
    if isinstance(scorer, MatrixScorer):
        events = [example.events[0] for example in examples[:: len(examples) // 1000 + 1]]
        if missing := scorer.missing_columns(events):
            raise UsageError(
                f"{name} does not fit the examples. They lack its columns {listed(missing, 6)}."
            )
