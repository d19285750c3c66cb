"""Training and scoring shared by the networks that attend to a session's steps."""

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
from logwarden.research.models.base import Options, Scores, SessionModel
from logwarden.research.models.neural.training import Batch, Schedule, on_device, train
from logwarden.research.models.sessions import (
    LabelledSession,
    Steps,
    best_threshold,
    folds,
    require_sessions,
    with_noise,
)

EPOCHS = 30
EPOCH_SESSIONS, EPOCH_STEPS = 4000, 100_000
"""An epoch draws no more than this, so that training takes minutes on any amount of data."""

_FOLDS = 7
_BATCH_SESSIONS, _BATCH_STEPS = 32, 2000


class Output(NamedTuple):
    logits: Tensor
    attention: Tensor
    """For each session, a weight for each step. They add up to 1."""
    penalty: Tensor | float = 0
    """For each session, an extra loss that is added to its cross-entropy."""


class AttentionModel(SessionModel):
    max_steps: ClassVar[int]
    """A longer session is scored by its latest steps."""
    network: nn.Module

    @abstractmethod
    def inputs(self, sessions: Sequence[Steps]) -> Batch:
        """Encode the sessions as the network's arguments. The network returns an `Output`."""

    def learn(
        self, examples: Sequence[LabelledSession], build: Callable[[], nn.Module], options: Options
    ) -> None:
        """Train, holding out one example in seven for early stopping and for the threshold."""
        if options.normal_only:
            raise UsageError("Only --model sequence learns sessions with --normal-only.")
        if self.needs_sessions:
            require_sessions(examples)
        random = Random(options.seed)
        training, held_out = next(iter(folds(examples, _FOLDS, random)))
        length = np.mean([min(len(each.steps), self.max_steps) for each in training])
        count = min(max(4 * len(training), 256), EPOCH_SESSIONS, int(EPOCH_STEPS / length))

        def epoch() -> Iterator[Batch]:
            return self._batches(_balanced_sample(training, count, random), random)

        validation = list(self._batches(_balanced_sample(held_out, count, random), random))
        self.network = train(build, epoch, _loss, Schedule(EPOCHS, seed=options.seed), validation)
        scores = self.score_sessions([list(each.steps) for each in held_out])
        self.threshold = best_threshold(held_out, scores)

    def score_sessions(self, sessions: Sequence[list[str]]) -> Scores:
        scores = np.empty(len(sessions))
        for indices in self._groups(sessions):
            logits = self._forward([sessions[index] for index in indices]).logits
            scores[indices] = logits.double().sigmoid().tolist()
        return scores

    def attended(self, steps: Steps) -> list[tuple[int, float]]:
        """The positions of up to three steps with the most attention, each with its weight."""
        attention = self._forward([steps]).attention[0]
        first = max(0, len(steps) - self.max_steps)
        shares, indices = (each.tolist() for each in attention.topk(min(3, len(attention))))
        ranked = zip(indices, shares, strict=True)
        return [(first + index, share) for index, share in ranked if share >= shares[0] / 2]

    def _forward(self, sessions: Sequence[Steps]) -> Output:
        with torch.no_grad():
            output: Output = self.network(*on_device(self._truncated_inputs(sessions)))
        return output

    def _truncated_inputs(self, sessions: Sequence[Steps]) -> Batch:
        return self.inputs([steps[-self.max_steps :] for steps in sessions])

    def _batches(self, examples: Sequence[LabelledSession], random: Random) -> Iterator[Batch]:
        """Yield shuffled batches. Length can reveal the label, so it is sorted only in pools."""
        pool = 4 * _BATCH_SESSIONS
        groups = [
            [examples[start + index] for index in indices]
            for start in range(0, len(examples), pool)
            for indices in self._groups([each.steps for each in examples[start : start + pool]])
        ]
        for group in random.sample(groups, len(groups)):
            labels = torch.tensor([float(each.label) for each in group])
            yield [*self._truncated_inputs([each.steps for each in group]), labels]

    def _groups(self, sessions: Sequence[Steps]) -> Iterator[list[int]]:
        """Group the sessions' indices by similar length, which bounds the padding."""
        group: list[int] = []
        for index in sorted(range(len(sessions)), key=lambda index: len(sessions[index])):
            padded_steps = (len(group) + 1) * len(sessions[index])
            if group and (len(group) == _BATCH_SESSIONS or padded_steps > _BATCH_STEPS):
                yield group
                group = []
            group.append(index)
        if group:
            yield group


def padded(rows: Sequence[Sequence[float]]) -> Tensor:
    """Stack rows of different lengths, padding them with zeros."""
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def softmax_among(logits: Tensor, allowed: Tensor) -> Tensor:
    """Masked softmax over the last dimension. A row with nothing allowed is all zeros."""
    return logits.masked_fill(~allowed, -1e9).softmax(-1) * allowed


def _loss(network: nn.Module, batch: Batch) -> Tensor:
    *inputs, labels = batch
    output: Output = network(*inputs)
    losses = binary_cross_entropy_with_logits(output.logits, labels, reduction="none")
    return (losses + output.penalty).sum() / _BATCH_SESSIONS


def _balanced_sample(
    examples: Sequence[LabelledSession], count: int, random: Random
) -> list[LabelledSession]:
    """Draw as many attacks as normal sessions, and add noise to half of them.

    A session that occurs a hundred times is drawn only ten times as often as a unique one.
    """
    chosen = []
    for label in (False, True):
        alike = [each for each in examples if each.label == label]
        chosen += random.choices(alike, [each.weight**0.5 for each in alike], k=count // 2)
    random.shuffle(chosen)
    return [
        LabelledSession(with_noise(steps, random) if index % 2 else steps, label)
        for index, (steps, label, _) in enumerate(chosen)
    ]
