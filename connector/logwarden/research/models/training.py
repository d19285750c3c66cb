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
from logwarden.research.models.base import Item, Options, Scores, events_of
from logwarden.research.models.columns import Column, Encoder, Matrix, number

FOLDS = 4
MAX_TREES = 600
NORMAL_ONLY_TREES = 150
FALSE_ALARM_RATE = 0.01
"""Without attacks to learn from, the threshold flags at most this share of normal examples."""

_UNFAMILIAR = "zzunfamiliar"

Indices = NDArray[np.intp]
Labels = NDArray[np.bool_]
Fold = tuple[Indices, Indices]
"""The indices to train on, and the indices to test on."""


class Rows(NamedTuple):
    matrix: Matrix
    labels: Labels
    weights: Scores

    def part(self, mask: Labels) -> Rows:
        return Rows(self.matrix[mask], self.labels[mask], self.weights[mask])


Resampler = Callable[[Rows], Rows]


def labels_of(items: Sequence[Item]) -> Labels:
    return np.array([item.label for item in items], dtype=bool)


def owners_of(items: Sequence[Item]) -> Indices:
    """For each event, the index of its item."""
    return np.repeat(np.arange(len(items)), [len(item.events) for item in items])


def numbered(keys: Iterable[Hashable]) -> Indices:
    """Number the distinct keys in order of appearance, and return each key's number."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def duplicates(items: Sequence[Item]) -> Indices:
    """Number the items, equally if they differ only in times, ids, addresses and numbers."""
    events = events_of(items)
    encoder = Encoder.fit(events)
    columns = map(Column.fingerprints, encoder.columns, encoder.table(events), strict=True)
    rows = zip(*columns, strict=True)
    kinds = numbered(rows if encoder.columns else (event.text for event in events))
    ends = np.cumsum([len(item.events) for item in items])
    return numbered(each.tobytes() for each in np.split(kinds, ends[:-1]))


def stratified_folds(labels: Labels, groups: Indices, count: int, seed: int) -> list[Fold]:
    """Split into folds that keep each group whole. StratifiedGroupKFold would take minutes."""
    has_attack = np.bincount(groups, labels) > 0
    if np.bincount(has_attack).max() < count:
        raise InputError(
            f"{len(has_attack)} distinct examples or groups are too few to split {count} ways."
        )
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # that a class has fewer members than folds
        tested = [np.isin(groups, part) for _, part in splitter.split(has_attack, has_attack)]
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in tested]


def rows_of(items: Sequence[Item], matrix: Matrix) -> Rows:
    """One row for each event. A session's events take its label and share its weight."""
    owners = owners_of(items)
    weights = np.array([item.weight / len(item.events) for item in items])[owners]
    return Rows(matrix, labels_of(items)[owners], weights / weights.mean())


def fit_trees(
    encoder: Encoder, items: Sequence[Item], options: Options, resample: Resampler | None
) -> tuple[lightgbm.Booster, float]:
    """Fit the trees and a threshold. Cross-validation picks that and the number of trees."""
    table = encoder.table(events_of(items))
    labels, owners = labels_of(items), owners_of(items)
    rows = rows_of(items, encoder.encode(table))
    if options.normal_only:
        rows = _with_distorted_copies(rows, encoder, table, options.seed)
        owners = np.tile(owners, 2)
    parameters = _parameters(rows.labels, options.seed)

    def fit(part: Rows, trees: int, validation: Rows | None = None) -> lightgbm.Booster:
        part = resample(part) if resample else part
        data = lightgbm.Dataset(part.matrix, part.labels, weight=part.weights, params=parameters)
        if validation is None:
            return lightgbm.train(parameters, data, trees)
        valid = data.create_valid(validation.matrix, validation.labels, validation.weights)
        stop = lightgbm.early_stopping(20, verbose=False, min_delta=1e-5)
        return lightgbm.train(parameters, data, trees, valid_sets=[valid], callbacks=[stop])

    scores, counts = np.zeros(len(items)), []
    limit = NORMAL_ONLY_TREES if options.normal_only else MAX_TREES
    for _, tested in stratified_folds(labels, np.arange(len(items)), FOLDS, options.seed):
        is_tested = np.isin(owners, tested)
        booster = fit(rows.part(~is_tested), limit, rows.part(is_tested))
        counts.append(booster.best_iteration or limit)
        is_tested[len(table[0]) :] = False  # the distorted copies
        predicted = np.asarray(booster.predict(rows.matrix[is_tested]))
        np.maximum.at(scores, owners[is_tested], predicted)
    weights = np.array([item.weight for item in items])
    threshold = _above_normal(scores) if options.normal_only else _best_f1(labels, scores, weights)
    return fit(rows, round(np.mean(counts))), threshold


def _parameters(labels: Labels, seed: int) -> dict[str, Any]:
    """LightGBM's parameters, with trees as large as the rarer class can support."""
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
    """A low threshold within a standard error of the best F1, as a miss is the worse error."""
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
    """Add a distorted copy of each normal record as a synthetic attack to train against."""
    random, copies = Random(seed), [list(values) for values in table]
    for row in range(len(rows.labels)):
        for index in random.choices(range(len(table)), k=1 + len(table) // 10):
            value, other = table[index][row], random.choice(table[index])
            copies[index][row] = _distorted(encoder.columns[index], value, other, random)
    return Rows(
        sparse.vstack([rows.matrix, encoder.encode(copies)], format="csr"),
        np.concatenate([rows.labels, ~rows.labels]),
        np.tile(rows.weights, 2),
    )


def _distorted(column: Column, value: Any, other: Any, random: Random) -> Any:
    """Replace the value with another record's, or with one that no record has."""
    if column.kind == "number":
        return number(other) * random.choice([1, random.uniform(-2, 10)])
    if column.kind == "category" and not isinstance(value, list):
        return random.choice([other, _UNFAMILIAR])
    strange = [*column.terms[random.randrange(len(column.terms) + 1) :][:1], _UNFAMILIAR]
    return [*column.split(value), *random.choices(strange, k=random.randint(2, 8))]
