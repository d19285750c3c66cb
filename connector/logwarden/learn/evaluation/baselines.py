"""Standard estimators on the same features as the `lightgbm` kind, to show what is easy."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.base import is_outlier_detector
from sklearn.preprocessing import MaxAbsScaler

from logwarden.errors import needing_extra
from logwarden.learn.evaluation.scorers import EventScorer
from logwarden.models.base import Item, Scores
from logwarden.models.columns import Encoder, Matrix
from logwarden.models.records import MatrixScorer
from logwarden.models.trees import Resampler, Rows, rows_of

ISOLATION_FOREST = "isolation-forest"
BASELINES: dict[str, tuple[str, dict[str, Any]]] = {
    "xgboost": ("xgboost:XGBClassifier", {"n_estimators": 200, "learning_rate": 0.1, "n_jobs": 1}),
    "random-forest": ("sklearn.ensemble:RandomForestClassifier", {}),
    "linear-svm": ("sklearn.svm:LinearSVC", {"dual": False}),
    ISOLATION_FOREST: ("sklearn.ensemble:IsolationForest", {"contamination": 0.05}),
}


def estimator_of(name: str, seed: int) -> Any:
    path, parameters = BASELINES[name]
    with needing_extra("baselines", f"The {name} baseline"):
        return resolve_name(path)(random_state=seed, **parameters)


def _tamed(matrix: Matrix) -> Matrix:
    """Only LightGBM takes gaps, and counts that span ten orders of magnitude, as they are."""
    tamed = matrix.copy()
    tamed.data = np.arcsinh(np.nan_to_num(tamed.data))
    return tamed


def smote(seed: int) -> Resampler:
    with needing_extra("baselines", "SMOTE"):
        from imblearn.over_sampling import SMOTE

    def resample(rows: Rows) -> Rows:
        neighbours = min(5, int(rows.labels.sum()) - 1, int((~rows.labels).sum()) - 1)
        if neighbours < 1:
            return rows
        sampler = SMOTE(k_neighbors=neighbours, random_state=seed)
        matrix, labels = sampler.fit_resample(_tamed(rows.matrix), rows.labels)
        made = matrix[len(rows.labels) :]
        made.data = np.sinh(made.data)
        weights = np.concatenate([rows.weights, np.ones(made.shape[0])])
        return Rows(sparse.vstack([rows.matrix, made], format="csr"), labels, weights)

    return resample


class Baseline(MatrixScorer, EventScorer):
    def __init__(self, estimator: Any, items: Sequence[Item], resample: Resampler | None) -> None:
        events = [event for item in items for event in item.events]
        self.encoder, self._estimator = Encoder.fit(events), estimator
        rows = rows_of(items, self.matrix(events))
        self._scaler = MaxAbsScaler().fit(_tamed(rows.matrix))
        self._is_dense = rows.matrix.nnz > 0.1 * np.prod(rows.matrix.shape)
        if is_outlier_detector(estimator):
            estimator.fit(self._scaled(rows.matrix[~rows.labels]))
        else:
            matrix, labels, weights = resample(rows) if resample else rows
            estimator.fit(self._scaled(matrix), labels, sample_weight=weights)

    def _scaled(self, matrix: Matrix) -> Any:
        """Trees grow many times faster on a dense matrix, unless it is mostly zeros."""
        scaled = self._scaler.transform(_tamed(matrix))
        return scaled.toarray() if self._is_dense else scaled

    def predict(self, matrix: Matrix) -> Scores:
        if hasattr(self._estimator, "predict_proba"):
            return np.asarray(
                self._estimator.predict_proba(self._scaled(matrix))[:, 1], dtype=float
            )
        margins = self._estimator.decision_function(self._scaled(matrix))
        return np.asarray(expit(-margins if is_outlier_detector(self._estimator) else margins))
