"""`--model sequence`: scores sessions by their distance from normal ones, or from labels."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, Self

import numpy as np
from msgspec import json
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from logwarden.core.boosting import lightgbm
from logwarden.core.errors import InputError
from logwarden.core.records import Event
from logwarden.research.models.base import Item, Options, Scores, SessionModel
from logwarden.research.models.profile import NormalProfile, pairs_of
from logwarden.research.models.sessions import (
    LabelledSession,
    Steps,
    augmented,
    best_threshold,
    distinct,
    examples_of,
    folds,
    require_sessions,
)
from logwarden.research.models.steps import Templates

MIN_NORMAL = 10
MAX_GRAMS = 3000

_FOLDS, _BOOSTING_ROUNDS = 5, 150
_PARAMETERS = {
    "objective": "binary",
    "num_leaves": 15,
    "min_data_in_leaf": 2,  # a row can stand for thousands of identical sessions
    "min_data_in_bin": 1,
    "max_bin": 63,
    "lambda_l2": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}
_TREES_FILE, _GRAMS_FILE = "model.txt", "grams.json"


class SequenceModel(SessionModel):
    def __init__(self, templates: Templates, profile: NormalProfile, trees: _Trees | None) -> None:
        self._templates, self._normality, self._trees = templates, profile, trees

    @classmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self:
        if options.normal_only:
            items = [item for item in items if not item.label]
        templates = Templates.mine(items)
        examples = examples_of(items, templates.steps)
        if (normal := sum(not each.label for each in examples)) < MIN_NORMAL:
            raise InputError(f"Training needs {MIN_NORMAL} normal sessions, and found {normal}.")
        require_sessions(examples)
        if normal == len(examples):
            return cls(templates, NormalProfile.fit(distinct(examples)), None)

        random = Random(options.seed)
        validation, scores = [], []
        for training, held_out in folds(examples, _FOLDS, random):
            validation += (noisy := augmented(held_out, random))
            scores.append(_Trees.fit(training, random).scores([each.steps for each in noisy]))
        trees = _Trees.fit(distinct(examples), random)
        model = cls(templates, trees.profile, trees)
        model.threshold = best_threshold(validation, np.concatenate(scores))
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        profile = NormalProfile.load(folder)
        return cls(Templates.load(folder), profile, _Trees.load(folder, profile))

    def save(self, folder: Path) -> None:
        self._templates.save(folder)
        self._normality.save(folder)
        (folder / _GRAMS_FILE).write_bytes(json.encode(self._trees and self._trees.grams))
        if self._trees:
            self._trees.booster.save_model(folder / _TREES_FILE)

    def steps(self, event: Event) -> list[str]:
        return self._templates.steps(event)

    def score_sessions(self, sessions: Sequence[list[str]]) -> Scores:
        return (self._trees or self._normality).scores(sessions)

    def reason(self, steps: list[str]) -> tuple[int, str]:
        fallback = len(steps) - 1, "Its steps are like those of sessions labelled as attacks."
        return self._normality.difference(steps) or fallback


class _Trees:
    """LightGBM on a session's counts of steps and of consecutive pairs of steps."""

    booster: lightgbm.Booster

    def __init__(self, profile: NormalProfile, grams: list[str]) -> None:
        self.profile, self.grams = profile, grams
        self._vectorizer = CountVectorizer(analyzer=_grams_of, vocabulary=grams, dtype=np.float32)

    @classmethod
    def fit(cls, examples: Sequence[LabelledSession], random: Random) -> Self:
        commonest = CountVectorizer(analyzer=_grams_of, max_features=MAX_GRAMS, binary=True)
        grams = commonest.fit(each.steps for each in examples).get_feature_names_out()
        trees = cls(NormalProfile.fit([each for each in examples if not each.label]), list(grams))
        sessions, labels, weights = zip(*augmented(examples, random), strict=True)
        data = lightgbm.Dataset(trees._features(sessions), np.array(labels), weight=list(weights))
        # Trees that each see few features overfit the training sessions less.
        sampling = {"feature_fraction": min(0.3, 150 / len(grams))}
        trees.booster = lightgbm.train(_PARAMETERS | sampling, data, _BOOSTING_ROUNDS)
        return trees

    @classmethod
    def load(cls, folder: Path, profile: NormalProfile) -> Self | None:
        if not (grams := json.decode((folder / _GRAMS_FILE).read_bytes(), type=list[str] | None)):
            return None
        trees = cls(profile, grams)
        trees.booster = lightgbm.Booster(model_file=folder / _TREES_FILE)
        return trees

    def scores(self, sessions: Sequence[Steps]) -> Scores:
        return np.asarray(self.booster.predict(self._features(sessions)))

    def _features(self, sessions: Sequence[Steps]) -> Any:
        """Counts, their shares, the length, and the number of steps that are new or were rare."""
        counts = self._vectorizer.transform(sessions)
        totals = [(len(steps), len(self.profile.unseen(steps, own=1))) for steps in sessions]
        return hstack([counts, normalize(counts, "l1"), np.array(totals, np.float32)], "csr")


def _grams_of(steps: Steps) -> list[str]:
    return [*steps, *map("\t".join, pairs_of(steps))]
