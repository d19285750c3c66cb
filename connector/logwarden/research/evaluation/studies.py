"""Feature importance, and robustness to noise and to attacks that a model never saw."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from random import Random
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy import sparse
from sklearn.metrics import average_precision_score

from logwarden.core.errors import InputError
from logwarden.core.records import Document, Raw
from logwarden.core.settings import Settings
from logwarden.parsers.documents import flatten
from logwarden.parsers.normalizer import Normalizer
from logwarden.research.evaluation.candidates import Candidate
from logwarden.research.evaluation.metrics import Confusion
from logwarden.research.evaluation.runs import Round
from logwarden.research.evaluation.scorers import LlmScorer, Scorer
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.base import events_of
from logwarden.research.models.records import MatrixScorer, RecordModel
from logwarden.research.models.training import labels_of, owners_of

NOISE = 0.1
MAX_FEATURES_SHOWN = 12

MAX_EXAMPLES = 1000
MAX_LLM_EXAMPLES = 30

_UNCHANGED_FIELDS = ("@timestamp", "timestamp", "time", "session")


def study(
    candidate: Candidate,
    scorer: Scorer,
    first: Round,
    leave_out: Sequence[str],
    settings: Settings,
    seed: int,
) -> Document:
    """Run every study that suits the scorer, which was trained in the first round."""
    is_llm = isinstance(scorer, LlmScorer)
    sample = _balanced_sample(first.tested, MAX_LLM_EXAMPLES if is_llm else MAX_EXAMPLES, seed)
    noisy = _with_noise(sample, settings, seed)
    f1, noisy_f1 = (_rates(scorer, examples)["f1"] for examples in (sample, noisy))
    found: Document = {"noise": {"examples": len(sample), "f1": f1, "f1_with_noise": noisy_f1}}
    if candidate.fit and not is_llm:
        found["unseen"] = {
            category: _leave_out(candidate, scorer, first, category)
            for category in leave_out or _commonest_category(first)
        }
    if isinstance(scorer, MatrixScorer):
        found["permutation_importance"] = _permutation_importance(scorer, sample, seed)
    if isinstance(scorer, RecordModel):
        found["shap_importance"] = _shap_importance(scorer, sample)
    return found


def _balanced_sample(examples: Sequence[LabelledItem], size: int, seed: int) -> list[LabelledItem]:
    """Draw examples, half of them attacks if there are enough, and keep their order."""
    indices = np.random.default_rng(seed).permutation(len(examples))
    is_attack = labels_of(examples)[indices]
    attacks, normal = indices[is_attack], indices[~is_attack]
    attacks = attacks[: max(size // 2, size - len(normal))]
    return [examples[index] for index in sorted([*attacks, *normal[: size - len(attacks)]])]


def _with_noise(
    examples: Sequence[LabelledItem], settings: Settings, seed: int
) -> list[LabelledItem]:
    """Replace a tenth of the values, and of the words in text, with another record's."""
    random, normalizer = Random(seed), Normalizer.of(settings)
    records = {
        ref: flatten(row) for each in examples for ref, row in each.records if isinstance(row, dict)
    }
    donors = list(records.values())

    def with_swaps(name: str, value: Any) -> Any:
        if name in _UNCHANGED_FIELDS:
            return value
        other = random.choice(donors).get(name, value)
        if isinstance(value, str) and " " in value:
            return " ".join(mixed(value.split(" "), str(other).split(" ")))
        if isinstance(value, list) and isinstance(other, list):
            return mixed(value, other)
        return mixed([value], [other])[0]

    def mixed(parts: list[Any], others: list[Any]) -> list[Any]:
        return [random.choice(others) if random.random() < NOISE else part for part in parts]

    noisy = []
    for example in examples:
        raw: list[Raw] = [
            (ref, {name: with_swaps(name, value) for name, value in records[ref].items()})
            for ref, _ in example.records
        ]
        events = normalizer.normalize(raw)
        noisy.append(replace(example, records=raw, events=events) if events else example)
    return noisy


def _rates(scorer: Scorer, examples: Sequence[LabelledItem]) -> dict[str, float | None]:
    return Confusion.of(labels_of(examples), scorer.scores(examples) >= scorer.threshold).rates


def _commonest_category(first: Round) -> list[str]:
    """The commonest category of attack, as a list that is empty if there is no other one."""
    tested = {each.category for each in first.tested if each.label}
    counts = Counter(each.category for each in first.training if each.label)
    commonest = [name for name, _ in counts.most_common() if name in tested]
    return commonest[:1] if len(counts) > 1 else []


def _leave_out(candidate: Candidate, with_it: Scorer, first: Round, category: str) -> Document:
    """Recall on a category, when trained with it and when trained without it."""
    tested = [each for each in first.tested if each.label and each.category == category]
    if not tested:
        raise InputError(f"No attack of the category {category} is among the scored examples.")
    without_it = candidate.scorer(
        [each for each in first.training if not (each.label and each.category == category)]
    )
    return {
        "examples": len(tested),
        "recall": _rates(with_it, tested)["recall"],
        "recall_left_out": _rates(without_it, tested)["recall"],
    }


def _shap_importance(model: RecordModel, examples: Sequence[LabelledItem]) -> dict[str, float]:
    matrix = model.matrix(events_of(examples)[:500])
    means = np.asarray(abs(model.contributions(matrix)).mean(axis=0))[0]
    return _largest(dict(zip(model.encoder.features, means.tolist(), strict=True)))


def _permutation_importance(
    model: MatrixScorer, examples: Sequence[LabelledItem], seed: int
) -> dict[str, float]:
    """The average precision lost when a column is shuffled. All the terms of a text move as one."""
    labels, owners = labels_of(examples), owners_of(examples)
    if labels.all() or not labels.any():
        return {}
    matrix = model.matrix(events_of(examples))
    shuffled = matrix[np.random.default_rng(seed).permutation(len(owners))]

    def average_precision(start: int, end: int) -> float:
        mixed = sparse.hstack(
            [matrix[:, :start], shuffled[:, start:end], matrix[:, end:]], format="csr"
        )
        worst = np.zeros(len(examples))
        np.maximum.at(worst, owners, model.predict(mixed))
        return float(average_precision_score(labels, worst))

    columns, whole = model.encoder.columns, average_precision(0, 0)
    spans = pairwise(accumulate((len(column.features) for column in columns), initial=0))
    return _largest(
        {
            each.name: whole - average_precision(*span)
            for each, span in zip(columns, spans, strict=True)
        }
    )


def _largest(shares: dict[str, float]) -> dict[str, float]:
    return {
        name: share
        for name, share in Counter(shares).most_common(MAX_FEATURES_SHOWN)
        if share >= 1e-4
    }
