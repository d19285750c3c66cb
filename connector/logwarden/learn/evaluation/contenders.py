"""The names that `evaluate` takes, and what each stands for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec.structs import replace
from sklearn.utils.class_weight import compute_sample_weight

from logwarden.errors import InputError, UsageError
from logwarden.learn.evaluation.baselines import (
    BASELINES,
    ISOLATION_FOREST,
    Baseline,
    estimator_of,
    smote,
)
from logwarden.learn.evaluation.llm import LlmScorer
from logwarden.learn.evaluation.scorers import (
    RARITY,
    ClassifierScorer,
    PipelineScorer,
    RarityScorer,
    Scorer,
)
from logwarden.learn.labelled import Example
from logwarden.models.base import Model, Options, edges_of
from logwarden.models.card import EVIDENCE, read_card
from logwarden.models.fields import has_text
from logwarden.models.folds import labels_of
from logwarden.models.kinds import KINDS, load_model, model_class
from logwarden.models.records import RecordModel
from logwarden.models.sessions import Sessions
from logwarden.settings import Settings

Fit = Callable[[Sequence[Example]], Scorer]


@dataclass(frozen=True)
class Contender:
    name: str
    fit: Fit | None = None
    ready: Scorer | None = None
    """In place of `fit`, for one that needs no examples."""

    def scorer(self, known: Sequence[Example]) -> Scorer:
        if self.fit:
            return self.fit(known)
        assert self.ready
        return self.ready


@dataclass(frozen=True)
class Fitting:
    options: Options = Options()
    imbalance: Literal["none", "weights", "smote"] = "none"

    def model(self, kind: str, examples: Sequence[Example]) -> Model:
        model_type, examples = model_class(kind), self.prepared(examples, self.options.normal_only)
        if self.imbalance != "smote" or self.options.normal_only:
            return model_type.fit(examples, self.options)
        if model_type is not RecordModel:
            raise UsageError(
                f"SMOTE needs a table of features, and {kind} has none. Use --imbalance weights."
            )
        return RecordModel.fit(examples, self.options, smote(self.options.seed))

    def baseline(self, name: str, examples: Sequence[Example]) -> Baseline:
        resample = smote(self.options.seed) if self.imbalance == "smote" else None
        examples = self.prepared(examples, normal_only=name == ISOLATION_FOREST)
        return Baseline(estimator_of(name, self.options.seed), examples, resample)

    def prepared(self, examples: Sequence[Example], normal_only: bool) -> Sequence[Example]:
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


def usual_names(rows: Sequence[Example], sessions: Sessions | None, fitting: Fitting) -> list[str]:
    """Those that need no service and no extra."""
    own = ["shipped"] if any(has_text(row.events[0]) for row in rows) else []
    supervised = [] if fitting.options.normal_only else ["random-forest", "linear-svm"]
    return [*own, usual_kind(sessions), *supervised, ISOLATION_FOREST]


def from_folder(folder: Path, name: str, settings: Settings) -> Contender:
    card = read_card(folder)
    if card.ollama_model:
        return Contender(name, ready=LlmScorer(card.ollama_model, settings))
    is_classifier = card.kind == EVIDENCE
    return Contender(name, ready=ClassifierScorer(folder) if is_classifier else load_model(folder))


def named(
    name: str, settings: Settings, fitting: Fitting, rows: Sequence[Example], few_shot: bool
) -> list[Contender]:
    if name in KINDS:
        model_class(name)  # a missing extra is reported before the other models have run
        return [Contender(name, partial(fitting.model, name))]
    if name in BASELINES:
        estimator_of(name, seed=0)
        if fitting.options.normal_only and name != ISOLATION_FOREST:
            raise UsageError(f"{name} needs attacks to learn from, so it cannot be --normal-only.")
        return [Contender(name, partial(fitting.baseline, name))]
    if name == "shipped":
        return [Contender(name, ready=ClassifierScorer())]
    if name == RARITY:
        return [Contender(name, ready=RarityScorer())]
    if name == "pipeline":
        return [Contender(name, ready=PipelineScorer(settings, rows))]
    if name == "llm" or ":" in name:
        model = settings.ollama.model if name == "llm" else name.removeprefix("ollama:")
        shown = [Contender(f"{name} few-shot", partial(LlmScorer, model, settings))] * few_shot
        return [Contender(name, ready=LlmScorer(model, settings)), *shown]
    choices = ", ".join(["shipped", "pipeline", "llm", "ollama:NAME", *KINDS, RARITY, *BASELINES])
    raise UsageError(f"There is no model {name!r}. Choose from {choices}.")
