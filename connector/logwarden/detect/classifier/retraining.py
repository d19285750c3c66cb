"""Fits a site model to labels, and decides whether it may replace the one in force."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from scipy.sparse import lil_array
from scipy.special import logit

from logwarden.core.boosting import lightgbm
from logwarden.core.clock import Clock
from logwarden.core.records import Context, Raw, stable_id
from logwarden.detect.classifier.evidence import features
from logwarden.detect.classifier.generated import generated_values
from logwarden.detect.classifier.model import words_in
from logwarden.detect.classifier.scoring import SUSPICIOUS, Classifier
from logwarden.parsers.normalizer import Normalizer
from logwarden.parsers.registry import parse_line
from logwarden.store.learning import Labelled

PROBES: dict[str, list[str]] = yaml.load(
    Path(__file__).with_name("probes.yml").read_bytes(), yaml.CSafeLoader
)

FALSE_ALARM_WEIGHT = 3
"""Or a few labels would be outvoted by the hundreds of generated attacks that resemble them."""
LLM_WEIGHT = 0.2
BACKGROUND_WEIGHT = 0.2
"""Of what the site logs all day."""
MAX_FLOOD = 0.01
"""The share of that which a new model may start to flag."""
KEPT_BACK = 4
"""One label in this many."""

Value = tuple[Context, str]


class WeightedValue(NamedTuple):
    value: Value
    is_attack: bool | None
    """None, if it should go on scoring as it always has."""
    weight: float


class Retraining(NamedTuple):
    trees: str | None
    """None if the new model was refused."""
    account: str


class SiteTrainer:
    def __init__(self, base: Path, background: Sequence[Value]) -> None:
        self._base = base
        self._plain = Classifier(base)
        self._background = [each for each in background if not _flags(self._plain, each)]

    def attempt(self, labels: Sequence[Labelled], in_force: str | None) -> Retraining:
        """A candidate is fitted without the kept-back labels, and if it passes, with them."""
        # The model in force would win unfairly on labels that it has seen.
        unseen = [
            each for each in labels if each.by_analyst and each.is_new and _is_kept_back(each)
        ]
        old = Classifier(self._base, in_force)
        candidate = self.fit([each for each in labels if each not in unseen])
        before, after = (_errors(each, unseen) for each in (old, Classifier(self._base, candidate)))
        account = f"{len(labels)} labels; errors on {len(unseen)} kept back: {before} to {after}"
        if after > before:
            return Retraining(None, f"{account}, which is worse")
        trees = self.fit(labels)
        harm = self._harm(old, Classifier(self._base, trees), labels)
        return Retraining(None, f"{account}; but it {harm}") if harm else Retraining(trees, account)

    def fit(self, labels: Sequence[Labelled]) -> str:
        taught = [
            WeightedValue(_value_of(each), each.is_attack, _weight_of(each)) for each in labels
        ]
        vocabulary = {word for each in taught for word in words_in(each.value[1])}
        examples = [*taught, *self._anchors(taught)]
        assessments = [self._plain.assess_value(*each.value) for each in examples]
        rows = [
            features(each.value[0], tuple(found.signature.split()))
            | dict.fromkeys(words_in(each.value[1]) & vocabulary, 1)
            for each, found in zip(examples, assessments, strict=True)
        ]
        columns = {name: n for n, name in enumerate(sorted(set[str]().union(*rows)))}
        matrix = lil_array((len(rows), len(columns)), dtype=np.float32)
        for place, row in enumerate(rows):
            matrix[place, [columns[name] for name in row]] = list(row.values())
        scores = np.clip([each.score for each in assessments], 1e-4, 1 - 1e-4)
        wanted = np.array([each.is_attack for each in examples], dtype=float)
        data = lightgbm.Dataset(
            matrix.tocsr(),
            label=np.where(np.isnan(wanted), scores, wanted),
            weight=np.array([each.weight for each in examples]),
            init_score=logit(scores),
            feature_name=list(columns),
        )
        return lightgbm.train(_PARAMETERS, data, num_boost_round=200).model_to_string()

    def _anchors(self, taught: list[WeightedValue]) -> list[WeightedValue]:
        """What keeps a few labels from changing everything else."""
        rng, labelled = random.Random(0), {each.value for each in taught}
        generated = list(generated_values(seed=1, copies=1))
        values = [(context, value) for context, value, _ in generated]
        if harmless := [each.value[1] for each in taught if not each.is_attack]:
            # Or adding the words of a known false alarm would get any attack through.
            values += [
                (context, f"{value} {rng.choice(harmless)}")
                for context, value, is_attack in generated
                if is_attack
            ]
        usual = [each for each in self._background if each not in labelled]
        return [
            *(WeightedValue(each, None, 1) for each in values),
            *(WeightedValue(each, None, BACKGROUND_WEIGHT) for each in usual),
        ]

    def _harm(self, old: Classifier, new: Classifier, labels: Sequence[Labelled]) -> str | None:
        before, after = _probe_errors(old), _probe_errors(new)
        for mistake in after - before:
            return f"{mistake} {after[mistake]} of the probes, up from {before[mistake]}"
        taught = {_value_of(each) for each in labels}
        flood = sum(_flags(new, each) for each in self._background if each not in taught)
        if flood > max(3, MAX_FLOOD * len(self._background)):
            return f"would flag {flood} of {len(self._background)} usual values"
        return None


_PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": 4,
    "learning_rate": 0.15,
    "lambda_l2": 1.0,
    "feature_fraction": 0.5,
    "min_data_in_leaf": 1,
    "min_data_in_bin": 1,
    "min_sum_hessian_in_leaf": 0,
    "deterministic": True,
    "num_threads": 1,
    "verbosity": -1,
}


def _weight_of(label: Labelled) -> float:
    if not label.by_analyst:
        return LLM_WEIGHT
    return 1 if label.is_attack else FALSE_ALARM_WEIGHT


def _value_of(label: Labelled) -> Value:
    return label.context, label.value


def _is_kept_back(label: Labelled) -> bool:
    return int(stable_id(label.id), 16) % KEPT_BACK == 0


def _flags(classifier: Classifier, value: Value) -> bool:
    return classifier.assess_value(*value).score >= SUSPICIOUS


def _errors(classifier: Classifier, labels: Sequence[Labelled]) -> int:
    return sum(_flags(classifier, _value_of(each)) != each.is_attack for each in labels)


def _probe_errors(classifier: Classifier) -> Counter[str]:
    """A probe in no known format of log is also tried as a command."""
    mistakes: Counter[str] = Counter()
    for kind, lines in PROBES.items():
        commands = [{"process.command_line": line} for line in lines if len(parse_line(line)) == 1]
        probes: list[Raw] = [*zip(repeat(""), lines), *zip(repeat(""), commands)]
        for event in Normalizer(Clock()).normalize(probes):
            if (classifier.assess(event).score >= SUSPICIOUS) == (kind == "ordinary"):
                mistakes["flags" if kind == "ordinary" else "misses"] += 1
    return mistakes
