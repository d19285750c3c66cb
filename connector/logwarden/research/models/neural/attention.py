"""What the networks that attend to a session's steps have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from logwarden.core.errors import UsageError
from logwarden.research.models.base import Options, Scores
from logwarden.research.models.neural.training import Batch, Schedule, on_device, train
from logwarden.research.models.sessions import (
    LabelledSession,
    Steps,
    best_threshold,
    folds,
    require_sessions,
    with_noise,
)
from logwarden.research.models.steps import StepModel

EPOCHS = 30
EPOCH_SESSIONS, EPOCH_STEPS = 4000, 100_000
"""An epoch draws no more than this, so that training takes minutes on any amount of data."""

_FOLDS = 7
_BATCH_SESSIONS, _BATCH_STEPS = 32, 2000


class Judgement(NamedTuple):
    logits: Tensor
    attention: Tensor
    """For each session, a weight for each step. They add up to 1."""
    penalty: Tensor | float = 0
    """For each session, what is added to its cross-entropy."""


class AttentionModel(StepModel):
    max_steps: ClassVar[int]
    """A longer session is judged by its latest steps."""
    network: nn.Module

    @abstractmethod
    def inputs(self, sessions: Sequence[Steps]) -> Batch:
        """The network's arguments. It returns a `Judgement`."""

    def learn(
        self, examples: Sequence[LabelledSession], build: Callable[[], nn.Module], options: Options
    ) -> None:
        """One example in seven is kept back, to choose when to stop and the threshold."""
        if options.normal_only:
            raise UsageError("Only --model sequence learns sessions with --normal-only.")
        if self.needs_sessions:
            require_sessions(examples)
        random = Random(options.seed)
        training, kept_back = next(iter(folds(examples, _FOLDS, random)))
        length = np.mean([min(len(each.steps), self.max_steps) for each in training])
        count = min(max(4 * len(training), 256), EPOCH_SESSIONS, int(EPOCH_STEPS / length))

        def epoch() -> Iterator[Batch]:
            return self._batches(_drawn(training, count, random), random)

        checks = list(self._batches(_drawn(kept_back, count, random), random))
        self.network = train(build, epoch, _loss, Schedule(EPOCHS, seed=options.seed), checks)
        scores = self.score_sessions([list(each.steps) for each in kept_back])
        self.threshold = best_threshold(kept_back, scores)

    def score_sessions(self, sessions: Sequence[list[str]]) -> Scores:
        scores = np.empty(len(sessions))
        for places in self._groups(sessions):
            logits = self._judge([sessions[place] for place in places]).logits
            scores[places] = logits.double().sigmoid().tolist()
        return scores

    def attended(self, steps: Steps) -> list[tuple[int, float]]:
        """The positions of up to three steps that drew the attention, each with its share."""
        attention = self._judge([steps]).attention[0]
        first = max(0, len(steps) - self.max_steps)
        shares, places = (each.tolist() for each in attention.topk(min(3, len(attention))))
        ranked = zip(places, shares, strict=True)
        return [(first + place, share) for place, share in ranked if share >= shares[0] / 2]

    def _judge(self, sessions: Sequence[Steps]) -> Judgement:
        with torch.no_grad():
            judgement: Judgement = self.network(*on_device(self._latest(sessions)))
        return judgement

    def _latest(self, sessions: Sequence[Steps]) -> Batch:
        return self.inputs([steps[-self.max_steps :] for steps in sessions])

    def _batches(self, examples: Sequence[LabelledSession], random: Random) -> Iterator[Batch]:
        """Lengths are matched only among a few batches, because length can tell the label."""
        pool = 4 * _BATCH_SESSIONS
        groups = [
            [examples[start + place] for place in places]
            for start in range(0, len(examples), pool)
            for places in self._groups([each.steps for each in examples[start : start + pool]])
        ]
        for group in random.sample(groups, len(groups)):
            labels = torch.tensor([float(each.label) for each in group])
            yield [*self._latest([each.steps for each in group]), labels]

    def _groups(self, sessions: Sequence[Steps]) -> Iterator[list[int]]:
        """Positions of sessions of about one length, which bounds the padding."""
        group: list[int] = []
        for place in sorted(range(len(sessions)), key=lambda place: len(sessions[place])):
            padded_steps = (len(group) + 1) * len(sessions[place])
            if group and (len(group) == _BATCH_SESSIONS or padded_steps > _BATCH_STEPS):
                yield group
                group = []
            group.append(place)
        if group:
            yield group


def padded(rows: Sequence[Sequence[float]]) -> Tensor:
    """With zeros."""
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def softmax_among(logits: Tensor, allowed: Tensor) -> Tensor:
    """Over the last dimension. A row with nothing allowed is all zeros."""
    return logits.masked_fill(~allowed, -1e9).softmax(-1) * allowed


def _loss(network: nn.Module, batch: Batch) -> Tensor:
    *inputs, labels = batch
    judgement: Judgement = network(*inputs)
    losses = binary_cross_entropy_with_logits(judgement.logits, labels, reduction="none")
    return (losses + judgement.penalty).sum() / _BATCH_SESSIONS


def _drawn(
    examples: Sequence[LabelledSession], count: int, random: Random
) -> list[LabelledSession]:
    """As many attacks as normal sessions, and half of each made noisy.

    A session that occurs a hundred times is drawn only ten times as often as a unique one.
    """
    chosen = []
    for label in (False, True):
        alike = [each for each in examples if each.label == label]
        chosen += random.choices(alike, [each.weight**0.5 for each in alike], k=count // 2)
    random.shuffle(chosen)
    return [
        LabelledSession(with_noise(steps, random) if place % 2 else steps, label)
        for place, (steps, label, _) in enumerate(chosen)
    ]
