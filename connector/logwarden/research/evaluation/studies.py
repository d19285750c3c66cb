"""What a model relies on, and how it copes with noise and with attacks that it never saw."""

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
from logwarden.research.evaluation.scorers import Scorer
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.records import MatrixScorer, RecordModel
from logwarden.research.models.training import labels_of, owners_of

NOISE = 0.1
SHOWN = 12

_SPARED = ("@timestamp", "timestamp", "time", "session")


def sample(examples: Sequence[LabelledItem], size: int, seed: int) -> list[LabelledItem]:
    """In their order, and half of them attacks if there are enough."""
    places = np.random.default_rng(seed).permutation(len(examples))
    is_attack = labels_of(examples)[places]
    attacks, normal = places[is_attack], places[~is_attack]
    attacks = attacks[: max(size // 2, size - len(normal))]
    return [examples[place] for place in sorted([*attacks, *normal[: size - len(attacks)]])]


def with_noise(
    examples: Sequence[LabelledItem], settings: Settings, seed: int
) -> list[LabelledItem]:
    """A tenth of the values, and of the words in text, are replaced by another record's."""
    random, normalizer = Random(seed), Normalizer.of(settings)
    records = {
        ref: flatten(row) for each in examples for ref, row in each.records if isinstance(row, dict)
    }
    donors = list(records.values())

    def blurred(name: str, value: Any) -> Any:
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
            (
                ref,
                {
                    name: it if name in _SPARED else blurred(name, it)
                    for name, it in records[ref].items()
                },
            )
            for ref, _ in example.records
        ]
        events = normalizer.normalize(raw)
        noisy.append(replace(example, records=raw, events=events) if events else example)
    return noisy


def rates(scorer: Scorer, examples: Sequence[LabelledItem]) -> dict[str, float | None]:
    return Confusion.of(labels_of(examples), scorer.scores(examples) >= scorer.threshold).rates


def commonest_category(first: Round) -> list[str]:
    """None, if leaving it out would leave no attacks."""
    tested = {each.category for each in first.tested if each.label}
    counts = Counter(each.category for each in first.known if each.label)
    return (
        [name for name, _ in counts.most_common() if name in tested][:1] if len(counts) > 1 else []
    )


def unseen(candidate: Candidate, seasoned: Scorer, first: Round, category: str) -> Document:
    """Recall on a category, with and without it among the examples that were learnt from."""
    tested = [each for each in first.tested if each.label and each.category == category]
    if not tested:
        raise InputError(f"No attack of the category {category} is among the scored examples.")
    naive = candidate.scorer(
        [each for each in first.known if not (each.label and each.category == category)]
    )
    return {
        "examples": len(tested),
        "recall": rates(seasoned, tested)["recall"],
        "recall_left_out": rates(naive, tested)["recall"],
    }


def shap_importance(model: RecordModel, examples: Sequence[LabelledItem]) -> dict[str, float]:
    matrix = model.matrix([event for example in examples for event in example.events][:500])
    means = np.asarray(abs(model.contributions(matrix)).mean(axis=0))[0]
    return _largest(dict(zip(model.encoder.features, means.tolist(), strict=True)))


def permutation_importance(
    model: MatrixScorer, examples: Sequence[LabelledItem], seed: int
) -> dict[str, float]:
    """The average precision lost when a column is shuffled. All the terms of a text move as one."""
    labels, owners = labels_of(examples), owners_of(examples)
    if labels.all() or not labels.any():
        return {}
    matrix = model.matrix([event for example in examples for event in example.events])
    shuffled = matrix[np.random.default_rng(seed).permutation(len(owners))]

    def quality(start: int, end: int) -> float:
        mixed = sparse.hstack(
            [matrix[:, :start], shuffled[:, start:end], matrix[:, end:]], format="csr"
        )
        worst = np.zeros(len(examples))
        np.maximum.at(worst, owners, model.predict(mixed))
        return float(average_precision_score(labels, worst))

    columns, whole = model.encoder.columns, quality(0, 0)
    spans = pairwise(accumulate((len(column.features) for column in columns), initial=0))
    return _largest(
        {each.name: whole - quality(*span) for each, span in zip(columns, spans, strict=True)}
    )


def _largest(shares: dict[str, float]) -> dict[str, float]:
    return {name: share for name, share in Counter(shares).most_common(SHOWN) if share >= 1e-4}
