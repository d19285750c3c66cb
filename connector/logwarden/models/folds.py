"""Folds that keep both the share of attacks, and every duplicate on one side."""

import warnings
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

from logwarden.errors import InputError
from logwarden.models.base import Item
from logwarden.models.columns import Column, Encoder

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
