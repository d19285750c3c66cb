"""The `lightgbm` kind: boosted trees on whatever fields the training events have."""

import logging
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from msgspec import json
from scipy import sparse

from logwarden.core.boosting import lightgbm
from logwarden.core.display import listed
from logwarden.core.records import Event
from logwarden.research.models.base import EventModel, Item, Options, Scores, events_of
from logwarden.research.models.columns import Encoder, Matrix
lazy from logwarden.research.models.training import Resampler, fit_trees

log = logging.getLogger(__name__)

_COLUMNS_FILE = "columns.json"
_TREES_FILE = "model.txt"
_TREES_FOR_A_REASON = 20
"""SHAP values are slow, and the first trees carry most of a score."""


class MatrixScorer:
    """Base for scorers that encode events as a feature matrix."""

    encoder: Encoder

    @abstractmethod
    def predict(self, matrix: Matrix) -> Scores: ...

    def matrix(self, events: Sequence[Event]) -> Matrix:
        return self.encoder.encode(self.encoder.table(events))

    def score_events(self, events: Sequence[Event]) -> Scores:
        table = self.encoder.table(events)
        return np.where(self.encoder.fits(table), self.predict(self.encoder.encode(table)), np.nan)

    @property
    def needs(self) -> str:
        if texts := self.encoder.texts:
            return f"text in {' or '.join(texts)}"
        return f"the columns {listed([column.name for column in self.encoder.columns], 6)}"

    def missing_columns(self, events: Sequence[Event]) -> list[str]:
        """The columns that every training record had, and that none of these events has."""
        if self.encoder.texts:
            return []  # which fields a line has depends on its format
        pairs = zip(self.encoder.columns, self.encoder.table(events), strict=True)
        return [
            each.name
            for each, values in pairs
            if each.is_in_every_row and set(map(type, values)) == {type(None)}
        ]


class RecordModel(MatrixScorer, EventModel):
    def __init__(self, encoder: Encoder, booster: lightgbm.Booster) -> None:
        self.encoder = encoder
        self._booster = booster
        self._has_checked_columns = False

    @classmethod
    def fit(
        cls, items: Sequence[Item], options: Options, resample: Resampler | None = None
    ) -> Self:
        items = [item for item in items if not (item.label and options.normal_only)]
        encoder = Encoder.fit(events_of(items))
        booster, threshold = fit_trees(encoder, items, options, resample)
        model = cls(encoder, booster)
        model.threshold = threshold
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        encoder = json.decode((folder / _COLUMNS_FILE).read_bytes(), type=Encoder)
        booster = lightgbm.Booster(model_str=(folder / _TREES_FILE).read_text())
        if booster.num_feature() != len(encoder.features):
            raise ValueError(f"{_COLUMNS_FILE} and {_TREES_FILE} are not of one model")
        return cls(encoder, booster)

    def save(self, folder: Path) -> None:
        (folder / _COLUMNS_FILE).write_bytes(json.encode(self.encoder))
        (folder / _TREES_FILE).write_text(self._booster.model_to_string())

    def predict(self, matrix: Matrix) -> Scores:
        return np.asarray(self._booster.predict(matrix, num_threads=1))

    def score_events(self, events: Sequence[Event]) -> Scores:
        scores = super().score_events(events)
        if not (self._has_checked_columns or np.isnan(scores).all()):
            self._has_checked_columns = True
            if missing := self.missing_columns(events):
                log.warning(
                    "The model was trained with %s, which these events lack.", listed(missing)
                )
        return scores

    def contributions(self, matrix: Matrix, trees: int | None = None) -> Matrix:
        """Each feature's SHAP value, in log-odds."""
        found = self._booster.predict(matrix, num_iteration=trees, pred_contrib=True, num_threads=1)
        return sparse.csr_matrix(found)[:, :-1]

    def reasons(self, events: Sequence[Event]) -> list[str]:
        matrix, features = self.matrix(events), self.encoder.features
        is_number = [each.kind == "number" for each in self.encoder.columns for _ in each.features]

        def reason(row: Matrix, shares: Matrix) -> str:
            values = row.toarray()[0]
            named = [
                f"{features[index]} is {values[index]:.7g}" if is_number[index] else features[index]
                for index in shares.indices[np.argsort(-shares.data)][: np.sum(shares.data > 0)]
                if is_number[index] or values[index]
            ]
            return f"Scored high because {'; '.join(named[:3]) or 'it lacks what is usual'}."

        contributions = self.contributions(matrix, _TREES_FOR_A_REASON)
        return list(map(reason, matrix, contributions, strict=True))
