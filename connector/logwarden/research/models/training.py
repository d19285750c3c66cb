"""Cross-validation folds, and fitting the `lightgbm` kind with them."""

import math
import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.model_selection import StratifiedKFold

from logwarden.core.boosting import lightgbm
from logwarden.core.errors import InputError
from logwarden.research.models.base import Item, Options, Scores
from logwarden.research.models.columns import Column, Encoder, Matrix, number

Places = NDArray[np.intp]
Labels = NDArray[np.bool_]
Fold = tuple[Places, Places]
"""What to fit on, and what to score."""


def labels_of(items: Sequence[Item]) -> Labels:
    return np.array([item.label for item in items], dtype=bool)


def owners_of(items: Sequence[Item]) -> Places:
    """For each event, the place of its item."""
    return np.repeat(np.arange(len(items)), [len(item.events) for item in items])


def numbered(keys: Iterable[Hashable]) -> Places:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def duplicates(items: Sequence[Item]) -> Places:
    """The same number for items that differ only in times, ids, addresses and numbers in text."""
    events = [event for item in items for event in item.events]
    encoder = Encoder.fit(events)
    rows = zip(
        *map(Column.essences, encoder.columns, encoder.table(events), strict=True), strict=True
    )
    kinds = numbered(rows if encoder.columns else (event.text for event in events))
    ends = np.cumsum([len(item.events) for item in items])
    return numbered(each.tobytes() for each in np.split(kinds, ends[:-1]))


def stratified_folds(labels: Labels, groups: Places, count: int, seed: int) -> list[Fold]:
    """Groups are dealt out as wholes. StratifiedGroupKFold would take minutes over as many."""
    has_attack = np.bincount(groups, labels) > 0
    if np.bincount(has_attack).max() < count:
        raise InputError(
            f"{len(has_attack)} distinct examples or groups are too few to split {count} ways."
        )
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # that a class has fewer members than folds
        tested = [np.isin(groups, part) for _, part in splitter.split(has_attack, has_attack)]
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in tested]


FOLDS = 4
MAX_TREES = 600
NORMAL_ONLY_TREES = 150
FALSE_ALARM_RATE = 0.01
"""Without attacks to learn from, the threshold flags at most this share of normal examples."""

_UNFAMILIAR = "zzunfamiliar"


class Rows(NamedTuple):
    matrix: Matrix
    labels: Labels
    weights: Scores

    def part(self, mask: Labels) -> Rows:
        return Rows(self.matrix[mask], self.labels[mask], self.weights[mask])


Resampler = Callable[[Rows], Rows]


def rows_of(items: Sequence[Item], matrix: Matrix) -> Rows:
    """A session's events share its label and its weight."""
    owners = owners_of(items)
    weights = np.array([item.weight / len(item.events) for item in items])[owners]
    return Rows(matrix, labels_of(items)[owners], weights / weights.mean())


def fit_trees(
    encoder: Encoder, items: Sequence[Item], options: Options, resample: Resampler | None
) -> tuple[lightgbm.Booster, float]:
    """The trees and their threshold."""
    table = encoder.table([event for item in items for event in item.events])
    labels, owners = labels_of(items), owners_of(items)
    rows = rows_of(items, encoder.encode(table))
    if options.normal_only:
        rows, owners = (
            _with_distorted_copies(rows, encoder, table, options.seed),
            np.tile(owners, 2),
        )
    parameters = _parameters(rows.labels, options.seed)

    def fit(part: Rows, trees: int, check: Rows | None = None) -> lightgbm.Booster:
        part = resample(part) if resample else part
        data = lightgbm.Dataset(part.matrix, part.labels, weight=part.weights, params=parameters)
        checks = [data.create_valid(check.matrix, check.labels, check.weights)] if check else []
        stops: list[Any] = [lightgbm.early_stopping(20, verbose=False, min_delta=1e-5)] * len(
            checks
        )
        return lightgbm.train(parameters, data, trees, valid_sets=checks, callbacks=stops)

    scores, counts = np.zeros(len(items)), []
    limit = NORMAL_ONLY_TREES if options.normal_only else MAX_TREES
    for _, tested in stratified_folds(labels, np.arange(len(items)), FOLDS, options.seed):
        is_tested = np.isin(owners, tested)
        booster = fit(rows.part(~is_tested), limit, rows.part(is_tested))
        counts.append(booster.best_iteration or limit)
        is_tested[len(table[0]) :] = False  # the distorted copies
        np.maximum.at(
            scores, owners[is_tested], np.asarray(booster.predict(rows.matrix[is_tested]))
        )
    weights = np.array([item.weight for item in items])
    threshold = _above_normal(scores) if options.normal_only else _best_f1(labels, scores, weights)
    return fit(rows, round(np.mean(counts))), threshold


def _parameters(labels: Labels, seed: int) -> dict[str, Any]:
    """The trees are as large as the rarer class can support."""
    rarer = int(min(labels.sum(), (~labels).sum()))
    return {
        "objective": "binary",
        "learning_rate": 0.1,
        "num_leaves": min(max(round(math.sqrt(rarer) / 2), 4), 63),
        "min_data_in_leaf": min(1 + rarer // 10, 5),
        "min_data_in_bin": 1,
        "feature_fraction_bynode": 0.5,
        "lambda_l2": 1,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }


def _best_f1(labels: Labels, scores: Scores, weights: Scores) -> float:
    """Among those within a standard error of the best F1, a low one: a miss is the worse error."""
    thresholds = np.arange(1, 100) / 100
    found, flagged = (
        np.array([each[scores >= threshold].sum() for threshold in thresholds])
        for each in (weights * labels, weights)
    )
    f1 = 2 * found / (flagged + weights[labels].sum())
    errors = (1 - f1.max()) * 2 * labels.sum()
    is_as_good = f1 >= f1.max() - (1 - f1.max()) / math.sqrt(1 + errors)
    return round(float(np.quantile(thresholds[is_as_good], 0.25)), 3)


def _above_normal(scores: Scores) -> float:
    return min(max(float(np.quantile(scores, 1 - FALSE_ALARM_RATE)) + 1e-6, 0.5), 1 - 1e-9)


def _with_distorted_copies(rows: Rows, encoder: Encoder, table: list[list[Any]], seed: int) -> Rows:
    """Trees that can tell records from distorted copies have learnt what normal ones look like."""
    random, copies = Random(seed), [list(values) for values in table]
    for row in range(len(rows.labels)):
        for place in random.choices(range(len(table)), k=1 + len(table) // 10):
            other = random.choice(table[place])
            copies[place][row] = _distorted(
                encoder.columns[place], table[place][row], other, random
            )
    return Rows(
        sparse.vstack([rows.matrix, encoder.encode(copies)], format="csr"),
        np.concatenate([rows.labels, ~rows.labels]),
        np.tile(rows.weights, 2),
    )


def _distorted(column: Column, value: Any, other: Any, random: Random) -> Any:
    """Another record's value, which may not suit this one, or a value that none has."""
    if column.kind == "number":
        return number(other) * random.choice([1, random.uniform(-2, 10)])
    if column.kind == "category" and not isinstance(value, list):
        return random.choice([other, _UNFAMILIAR])
    strange = [*column.terms[random.randrange(len(column.terms) + 1) :][:1], _UNFAMILIAR]
    return [*column.split(value), *random.choices(strange, k=random.randint(2, 8))]
