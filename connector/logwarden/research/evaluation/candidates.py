"""The models that `evaluate` can compare, by name, with standard estimators as baselines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace
from scipy import sparse
from scipy.special import expit
from sklearn.base import is_outlier_detector
from sklearn.preprocessing import MaxAbsScaler
from sklearn.utils.class_weight import compute_sample_weight

from logwarden.core.errors import InputError, UsageError, needing_extra
from logwarden.core.model_card import EVIDENCE, Sessions, read_card
from logwarden.core.settings import Settings
from logwarden.research.evaluation.scorers import (
    RARITY,
    ClassifierScorer,
    EventScorer,
    LlmScorer,
    PipelineScorer,
    RarityScorer,
    Scorer,
)
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.base import (
    KINDS,
    Item,
    Model,
    Options,
    Scores,
    edges_of,
    load_model,
    model_class,
)
from logwarden.research.models.columns import Encoder, Matrix, has_text
from logwarden.research.models.records import MatrixScorer, RecordModel
from logwarden.research.models.training import Resampler, Rows, labels_of, rows_of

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


Fit = Callable[[Sequence[LabelledItem]], Scorer]


@dataclass(frozen=True)
class Candidate:
    name: str
    fit: Fit | None = None
    ready: Scorer | None = None
    """In place of `fit`, for one that needs no examples."""

    def scorer(self, known: Sequence[LabelledItem]) -> Scorer:
        if self.fit:
            return self.fit(known)
        assert self.ready
        return self.ready


@dataclass(frozen=True)
class Fitting:
    options: Options = Options()
    imbalance: Literal["none", "weights", "smote"] = "none"

    def model(self, kind: str, examples: Sequence[LabelledItem]) -> Model:
        model_type, examples = model_class(kind), self.prepared(examples, self.options.normal_only)
        if self.imbalance != "smote" or self.options.normal_only:
            return model_type.fit(examples, self.options)
        if model_type is not RecordModel:
            raise UsageError(
                f"SMOTE needs a table of features, and {kind} has none. Use --imbalance weights."
            )
        return RecordModel.fit(examples, self.options, smote(self.options.seed))

    def baseline(self, name: str, examples: Sequence[LabelledItem]) -> Baseline:
        resample = smote(self.options.seed) if self.imbalance == "smote" else None
        examples = self.prepared(examples, normal_only=name == ISOLATION_FOREST)
        return Baseline(estimator_of(name, self.options.seed), examples, resample)

    def prepared(
        self, examples: Sequence[LabelledItem], normal_only: bool
    ) -> Sequence[LabelledItem]:
        labels = labels_of(examples)
        if edges_of(examples) and labels.all() == labels.any():
            raise InputError(
                "Learning links needs alerts of one incident that share an entity, and alerts of "
                "different incidents that do. These files have only one of the two."
            )
        if labels.all():
            raise InputError(
                "The examples to learn from have one class: all are attacks. Add normal ones."
            )
        if normal_only:
            return [example for example in examples if not example.label]
        if not labels.any():
            raise InputError(
                "The examples to learn from have one class: all are normal. "
                "Add attacks, or give --normal-only."
            )
        if self.imbalance != "weights":
            return examples
        weights = zip(examples, compute_sample_weight("balanced", labels).tolist(), strict=True)
        return [replace(example, weight=example.weight * weight) for example, weight in weights]


def usual_kind(sessions: Sessions | None) -> str:
    return "sequence" if sessions else "lightgbm"


def usual_names(
    rows: Sequence[LabelledItem], sessions: Sessions | None, fitting: Fitting
) -> list[str]:
    """Those that need no service and no extra."""
    own = ["shipped"] if any(has_text(row.events[0]) for row in rows) else []
    supervised = [] if fitting.options.normal_only else ["random-forest", "linear-svm"]
    return [*own, usual_kind(sessions), *supervised, ISOLATION_FOREST]


def from_folder(folder: Path, name: str, settings: Settings) -> Candidate:
    card = read_card(folder)
    if card.ollama_model:
        return Candidate(name, ready=LlmScorer(card.ollama_model, settings))
    is_classifier = card.kind == EVIDENCE
    return Candidate(name, ready=ClassifierScorer(folder) if is_classifier else load_model(folder))


def named(
    name: str, settings: Settings, fitting: Fitting, rows: Sequence[LabelledItem], few_shot: bool
) -> list[Candidate]:
    if name in KINDS:
        model_class(name)  # a missing extra is reported before the other models have run
        return [Candidate(name, partial(fitting.model, name))]
    if name in BASELINES:
        estimator_of(name, seed=0)
        if fitting.options.normal_only and name != ISOLATION_FOREST:
            raise UsageError(f"{name} needs attacks to learn from, so it cannot be --normal-only.")
        return [Candidate(name, partial(fitting.baseline, name))]
    if name == "shipped":
        return [Candidate(name, ready=ClassifierScorer())]
    if name == RARITY:
        return [Candidate(name, ready=RarityScorer())]
    if name == "pipeline":
        return [Candidate(name, ready=PipelineScorer(settings, rows))]
    if name == "llm" or ":" in name:
        model = settings.ollama.model if name == "llm" else name.removeprefix("ollama:")
        shown = [Candidate(f"{name} few-shot", partial(LlmScorer, model, settings))] * few_shot
        return [Candidate(name, ready=LlmScorer(model, settings)), *shown]
    choices = ", ".join(["shipped", "pipeline", "llm", "ollama:NAME", *KINDS, RARITY, *BASELINES])
    raise UsageError(f"There is no model {name!r}. Choose from {choices}.")
