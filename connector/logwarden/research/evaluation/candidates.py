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
lazy from imblearn.over_sampling import SMOTE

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
    events_of,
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


Fit = Callable[[Sequence[LabelledItem]], Scorer]


def _estimator(name: str, seed: int) -> Any:
    path, parameters = BASELINES[name]
    with needing_extra("baselines", f"The {name} baseline"):
        return resolve_name(path)(random_state=seed, **parameters)


def _compressed(matrix: Matrix) -> Matrix:
    """Zero missing values and compress magnitudes, which every model but LightGBM needs."""
    compressed = matrix.copy()
    compressed.data = np.arcsinh(np.nan_to_num(compressed.data))
    return compressed


def _smote(seed: int) -> Resampler:
    with needing_extra("baselines", "SMOTE"):
        sampler_class = SMOTE  # resolves the lazy import

    def resample(rows: Rows) -> Rows:
        neighbours = min(5, int(rows.labels.sum()) - 1, int((~rows.labels).sum()) - 1)
        if neighbours < 1:
            return rows
        sampler = sampler_class(k_neighbors=neighbours, random_state=seed)
        matrix, labels = sampler.fit_resample(_compressed(rows.matrix), rows.labels)
        synthetic = matrix[len(rows.labels) :]
        synthetic.data = np.sinh(synthetic.data)
        weights = np.concatenate([rows.weights, np.ones(synthetic.shape[0])])
        return Rows(sparse.vstack([rows.matrix, synthetic], format="csr"), labels, weights)

    return resample


class Baseline(MatrixScorer, EventScorer):
    """A scikit-learn estimator on the same features as the `lightgbm` kind."""

    def __init__(self, estimator: Any, items: Sequence[Item], resample: Resampler | None) -> None:
        events = events_of(items)
        self.encoder, self._estimator = Encoder.fit(events), estimator
        rows = rows_of(items, self.matrix(events))
        self._scaler = MaxAbsScaler().fit(_compressed(rows.matrix))
        self._is_dense = rows.matrix.nnz > 0.1 * np.prod(rows.matrix.shape)
        if is_outlier_detector(estimator):
            estimator.fit(self._scaled(rows.matrix[~rows.labels]))
        else:
            matrix, labels, weights = resample(rows) if resample else rows
            estimator.fit(self._scaled(matrix), labels, sample_weight=weights)

    def _scaled(self, matrix: Matrix) -> Any:
        """Scale the matrix, and make it dense unless it is mostly zeros: trees grow faster."""
        scaled = self._scaler.transform(_compressed(matrix))
        return scaled.toarray() if self._is_dense else scaled

    def predict(self, matrix: Matrix) -> Scores:
        scaled = self._scaled(matrix)
        if hasattr(self._estimator, "predict_proba"):
            return np.asarray(self._estimator.predict_proba(scaled)[:, 1], dtype=float)
        margins = self._estimator.decision_function(scaled)
        return np.asarray(expit(-margins if is_outlier_detector(self._estimator) else margins))


@dataclass(frozen=True)
class Candidate:
    name: str
    fit: Fit | None = None
    pretrained: Scorer | None = None
    """Given instead of `fit`, for a model that needs no training."""

    def scorer(self, training: Sequence[LabelledItem]) -> Scorer:
        if self.fit:
            return self.fit(training)
        assert self.pretrained
        return self.pretrained


@dataclass(frozen=True)
class Fitting:
    options: Options = Options()
    imbalance: Literal["none", "weights", "smote"] = "none"

    def model(self, kind: str, examples: Sequence[LabelledItem]) -> Model:
        model_type, examples = model_class(kind), self._prepared(examples, self.options.normal_only)
        if self.imbalance != "smote" or self.options.normal_only:
            return model_type.fit(examples, self.options)
        if model_type is not RecordModel:
            raise UsageError(
                f"SMOTE needs a table of features, and {kind} has none. Use --imbalance weights."
            )
        return RecordModel.fit(examples, self.options, _smote(self.options.seed))

    def baseline(self, name: str, examples: Sequence[LabelledItem]) -> Baseline:
        resample = _smote(self.options.seed) if self.imbalance == "smote" else None
        examples = self._prepared(examples, normal_only=name == ISOLATION_FOREST)
        return Baseline(_estimator(name, self.options.seed), examples, resample)

    def _prepared(
        self, examples: Sequence[LabelledItem], normal_only: bool
    ) -> Sequence[LabelledItem]:
        """Check that the classes allow training, and filter or weight the examples."""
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
    """The models to compare by default, which need no service and no extra."""
    own = ["shipped"] if any(has_text(row.events[0]) for row in rows) else []
    supervised = [] if fitting.options.normal_only else ["random-forest", "linear-svm"]
    return [*own, usual_kind(sessions), *supervised, ISOLATION_FOREST]


def candidate_from_folder(folder: Path, name: str, settings: Settings) -> Candidate:
    card = read_card(folder)
    if card.ollama_model:
        return Candidate(name, pretrained=LlmScorer(card.ollama_model, settings))
    is_classifier = card.kind == EVIDENCE
    return Candidate(
        name, pretrained=ClassifierScorer(folder) if is_classifier else load_model(folder)
    )


def candidates_named(
    name: str, settings: Settings, fitting: Fitting, rows: Sequence[LabelledItem], few_shot: bool
) -> list[Candidate]:
    """The candidates for one `--model` name. An LLM gives two with `few_shot`."""
    if name in KINDS:
        model_class(name)  # a missing extra is reported before the other models have run
        return [Candidate(name, partial(fitting.model, name))]
    if name in BASELINES:
        _estimator(name, seed=0)
        if fitting.options.normal_only and name != ISOLATION_FOREST:
            raise UsageError(f"{name} needs attacks to learn from, so it cannot be --normal-only.")
        return [Candidate(name, partial(fitting.baseline, name))]
    if name == "shipped":
        return [Candidate(name, pretrained=ClassifierScorer())]
    if name == RARITY:
        return [Candidate(name, pretrained=RarityScorer())]
    if name == "pipeline":
        return [Candidate(name, pretrained=PipelineScorer(settings, rows))]
    if name == "llm" or ":" in name:
        model = settings.ollama.model if name == "llm" else name.removeprefix("ollama:")
        with_examples = [
            Candidate(f"{name} few-shot", partial(LlmScorer, model, settings))
        ] * few_shot
        return [Candidate(name, pretrained=LlmScorer(model, settings)), *with_examples]
    choices = ", ".join(["shipped", "pipeline", "llm", "ollama:NAME", *KINDS, RARITY, *BASELINES])
    raise UsageError(f"There is no model {name!r}. Choose from {choices}.")
