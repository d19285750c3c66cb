"""Splits the examples, and fits and scores one candidate on each fold."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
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
    Labels,
    Places,
    duplicates,
    labels_of,
    numbered,
    stratified_folds,
)

PARTS = 4
"""A single split scores one of them."""


@dataclass(frozen=True)
class Round:
    known: Sequence[LabelledItem]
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
            Round([examples[place] for place in known], [examples[place] for place in tested])
            for known, tested in self._folds(examples)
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

    def _by_time(self, examples: Sequence[LabelledItem], groups: Places) -> list[Fold]:
        """Undated examples keep the file's order. What repeats the past is not scored."""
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


def _unevenness(labels: Labels, tested: Places) -> float:
    shares = [np.isin(np.flatnonzero(labels == each), tested).mean() for each in set(labels)]
    return float(sum(abs(share - 1 / PARTS) + (share in (0, 1)) for share in shares))


def _inseparable(examples: Sequence[LabelledItem]) -> Places:
    """Duplicates stay together, and so does a group; one duplicate can tie two groups."""
    copies = duplicates(examples)
    groups = len(examples) + numbered(each.group or place for place, each in enumerate(examples))
    links = coo_matrix((np.ones(len(examples)), (copies, groups)), shape=(2 * len(examples),) * 2)
    return numbered(connected_components(links, directed=False)[1][copies])


Progress = Callable[[str, Confusion, int], None]
"""Takes what is being done, the results so far, and how many there will be."""


@dataclass
class ModelRun:
    """Its arrays follow the rounds' tested examples, one round after another."""

    candidate: Candidate
    scorers: list[Scorer] = field(default_factory=list)
    scores: Scores = field(default_factory=lambda: np.zeros(0))
    predicted: Labels = field(default_factory=lambda: np.zeros(0, dtype=bool))
    unjudged: int = 0
    seconds: float = 0
    fitting_seconds: float = 0


def run_candidate(candidate: Candidate, rounds: Sequence[Round], progress: Progress) -> ModelRun:
    model_run, so_far = ModelRun(candidate), Confusion()
    tested = [example for each in rounds for example in each.tested]
    parts: list[tuple[Scores, Labels]] = []
    for each in rounds if candidate.fit else [Round([], tested)]:
        progress(candidate.name, so_far, len(tested))
        began = time.perf_counter()
        model_run.scorers.append(scorer := candidate.scorer(each.known))
        model_run.fitting_seconds += time.perf_counter() - began
        if not candidate.fit:
            _check_columns(candidate.name, scorer, each.tested)
        step = {LlmScorer: 1, PipelineScorer: len(tested)}.get(type(scorer), BATCH_RECORDS)
        for start in range(0, len(each.tested), step):
            batch, began = each.tested[start : start + step], time.perf_counter()
            scores = scorer.scores(batch)
            model_run.seconds += time.perf_counter() - began
            parts.append((scores, predicted := scores >= scorer.threshold))
            progress(
                candidate.name,
                so_far := so_far + Confusion.of(labels_of(batch), predicted),
                len(tested),
            )
    scores, model_run.predicted = map(np.concatenate, zip(*parts, strict=True))
    model_run.scores, model_run.unjudged = (
        np.nan_to_num(scores).clip(0, 1),
        int(np.isnan(scores).sum()),
    )
    if model_run.unjudged == len(tested):
        raise UsageError(f"{candidate.name} fits none of the examples. It needs {scorer.needs}.")
    return model_run


def _check_columns(name: str, scorer: Scorer, examples: Sequence[LabelledItem]) -> None:
    if isinstance(scorer, MatrixScorer):
        events = [example.events[0] for example in examples[:: len(examples) // 1000 + 1]]
        if lacking := scorer.lacks(events):
            raise UsageError(
                f"{name} does not fit the examples. They lack its columns {listed(lacking, 6)}."
            )
