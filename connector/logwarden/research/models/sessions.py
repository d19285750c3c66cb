"""Labelled sessions as training data: merged where they are identical, split, and made noisy."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from logwarden.core.errors import InputError
from logwarden.core.records import Event
from logwarden.research.models.base import Item, Scores, steps_in_order

NOISE = 0.1
"""The share of steps that a noisy copy loses, repeats or swaps."""
ATTACK_SHARE = 0.05
"""Labelled files overstate how common attacks are, so thresholds assume no more than this."""
_MAX_COPIES = 200

Steps = Sequence[str]


class LabelledSession(NamedTuple):
    steps: Steps
    label: bool
    weight: float = 1


def examples_of(
    items: Sequence[Item], steps: Callable[[Event], list[str]]
) -> list[LabelledSession]:
    return [LabelledSession(steps_in_order(item, steps), item.label, item.weight) for item in items]


def require_sessions(examples: Sequence[LabelledSession]) -> None:
    if all(len(each.steps) == 1 for each in examples):
        raise InputError(
            "No session has more than one step. Say which events belong together, "
            "with --session-field or --session-pattern."
        )


def distinct(examples: Iterable[LabelledSession]) -> list[LabelledSession]:
    """Merge identical sessions into one, adding up their weights."""
    weights = defaultdict[tuple[Steps, bool], float](float)
    for steps, label, weight in examples:
        weights[tuple(steps), label] += weight
    return [LabelledSession(*key, weight) for key, weight in weights.items()]


def folds(
    examples: Sequence[LabelledSession], count: int, random: Random
) -> Iterable[tuple[list[LabelledSession], list[LabelledSession]]]:
    """Yield stratified pairs of training and held-out sessions."""
    attacks = sum(each.label for each in examples)
    if min(attacks, len(examples) - attacks) < count:
        raise InputError(
            f"Training from labels needs {count} attacks and {count} normal examples, and there "
            f"are {attacks} and {len(examples) - attacks}. Try --model sequence --normal-only."
        )
    dealt = sorted(random.sample(examples, len(examples)), key=lambda each: each.label)
    for fold in range(count):
        rest = (each for index, each in enumerate(dealt) if index % count != fold)
        yield distinct(rest), distinct(dealt[fold::count])


def with_noise(steps: Steps, random: Random, share: float = NOISE) -> Steps:
    """Imitate a log shipper's faults: events are lost, sent twice or reordered."""
    noisy: list[str] = []
    for step in steps:
        fault = random.choice(("lose", "repeat", "swap")) if random.random() < share else None
        if fault == "swap":
            noisy.insert(-1, step)
        elif fault != "lose":
            noisy += [step] * (2 if fault == "repeat" else 1)
    return noisy or steps


def augmented(examples: Sequence[LabelledSession], random: Random) -> list[LabelledSession]:
    """Add noisy copies. They weigh less, so that a labelled fault outweighs a random one."""
    noisy = []
    for steps, label, weight in examples:
        copies = min(math.ceil(2 * weight), _MAX_COPIES)
        noisy += [
            LabelledSession(with_noise(steps, random), label, weight / copies / 4)
            for _ in range(copies)
        ]
    return distinct([*examples, *noisy])


def best_threshold(held_out: Sequence[LabelledSession], scores: Scores) -> float:
    """The median of the thresholds that give the best F1."""
    attack = np.array([each.weight * each.label for each in held_out])
    normal = np.array([each.weight * (not each.label) for each in held_out])
    normal = normal * max(1, attack.sum() / normal.sum() * (1 - ATTACK_SHARE) / ATTACK_SHARE)
    thresholds = 1 / (1 + np.exp(-np.linspace(-6, 6, 49)))
    flagged = scores >= thresholds[:, None]
    f1 = 2 * (flagged @ attack) / (attack.sum() + flagged @ (attack + normal))
    best = thresholds[np.isclose(f1, f1.max())]
    return float(best[len(best) // 2])
