"""Which examples are fitted on, and which are scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import TimeSeriesSplit

from logwarden.errors import InputError
from logwarden.learn.labelled import Example
from logwarden.models.folds import (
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
    known: Sequence[Example]
    tested: Sequence[Example]


@dataclass(frozen=True)
class Split:
    by: Literal["stratified", "grouped", "time"] = "stratified"
    folds: int | None = None
    seed: int = 0

    def __str__(self) -> str:
        order = "by time, without repeats of earlier examples" if self.by == "time" else self.by
        return f"{self.folds} folds, {order}" if self.folds else f"one split, {order}"

    def of(self, examples: Sequence[Example]) -> list[Round]:
        return [
            Round([examples[place] for place in known], [examples[place] for place in tested])
            for known, tested in self._folds(examples)
        ]

    def _folds(self, examples: Sequence[Example]) -> list[Fold]:
        groups = _inseparable(examples)
        if self.by == "time":
            return self._by_time(examples, groups)
        labels = labels_of(examples)
        folds = stratified_folds(labels, groups, self.folds or PARTS, self.seed)
        if self.folds:
            return folds
        # One large group can take most of a class with it.
        return [min(folds, key=lambda fold: _unevenness(labels, fold[1]))]

    def _by_time(self, examples: Sequence[Example], groups: Places) -> list[Fold]:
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


def _inseparable(examples: Sequence[Example]) -> Places:
    """Duplicates stay together, and so does a group; one duplicate can tie two groups."""
    copies = duplicates(examples)
    groups = len(examples) + numbered(each.group or place for place, each in enumerate(examples))
    links = coo_matrix((np.ones(len(examples)), (copies, groups)), shape=(2 * len(examples),) * 2)
    return numbered(connected_components(links, directed=False)[1][copies])
