"""`--model sync-attention`: attention within each source's block of events, then across blocks."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from msgspec import Struct, json
from torch import Tensor, nn
from torch.nn.functional import one_hot
from torch.nn.utils.rnn import pad_sequence

from logwarden.models.base import Item, Options, Scores
from logwarden.models.examples import Steps, examples_of
from logwarden.models.neural import encoder
from logwarden.models.neural.attending import AttendingModel, Judgement, padded, softmax_among
from logwarden.models.neural.blocks import block_of, parts_of, text_of
from logwarden.models.neural.loop import Batch, load_weights, save_weights
from logwarden.models.steps import quoted
from logwarden.records import Event
from logwarden.text.display import printable

MAX_BLOCKS = 30
NOISE = 0.2
"""The deviation of the noise that is added to the normalized embeddings in training."""

_WIDTH = 64
_PADDING, _OTHER = 0, 1
_FILE = "blocks.json"


class _Attention(nn.Module):
    """softmax(Q(K+S)ᵀ/√d)V, and a feed-forward layer."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.feed = nn.Sequential(
            nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )
        self.norm = nn.LayerNorm(_WIDTH)

    def forward(self, states: Tensor, allowed: Tensor, signal: Tensor | float = 0) -> Tensor:
        queries, keys, values = self.project(states).chunk(3, -1)
        states = (
            states + softmax_among(queries @ (keys + signal).mT / _WIDTH**0.5, allowed) @ values
        )
        normalized: Tensor = self.norm(states + self.feed(states))
        return normalized


class Synchronized(nn.Module):
    def __init__(self, blocks: int, is_plain: bool, pull: float) -> None:
        super().__init__()
        self.blocks, self.is_plain, self.pull = blocks + 2, is_plain, pull
        self.text, self.block = nn.Linear(encoder.WIDTH, _WIDTH), nn.Embedding(self.blocks, _WIDTH)
        self.within, self.across = _Attention(), _Attention()
        self.attention, self.vote = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 1)
        self.expectation = nn.Linear(1, _WIDTH)

    def forward(self, texts: Tensor, blocks: Tensor) -> Judgement:
        texts = nn.functional.layer_norm(texts, [encoder.WIDTH])
        if self.training:
            texts = texts + NOISE * torch.randn_like(texts)
        present = blocks != _PADDING
        members = one_hot(blocks, self.blocks).mT.bool() & present[:, None]  # session, block, step
        means = members / members.sum(-1, keepdim=True).clamp(min=1)
        filled = members.any(-1, keepdim=True)
        others = filled.sum(1, keepdim=True) - 1

        neighbours = present[:, None] if self.is_plain else blocks[:, None] == blocks[..., None]
        states = self.within(self.text(texts) + self.block(blocks), neighbours)
        summaries = means @ states
        signals = (summaries.sum(1, keepdim=True) - summaries) / others.clamp(min=1)  # S
        signal = 0 if self.is_plain else members.mT.float() @ signals
        states = self.across(states, present[:, None], signal)

        votes, attention = self.vote(states), softmax_among(self.attention(states)[..., 0], present)
        # Σⱼ ‖F(ŷⱼ) - Sⱼ‖². S is held still, or the cheapest way to agree would be to say nothing.
        gaps = self.expectation((means @ votes).sigmoid()) - signals.detach()
        disagreement = (gaps.square() * (filled & (others > 0))).mean(-1).sum(-1)
        return Judgement((attention * votes[..., 0]).sum(1), attention, self.pull * disagreement)


class _Layout(Struct):
    blocks: list[str]
    is_of_single_events: bool


class SynchronizedModel(AttendingModel):
    needs_sessions = False
    max_steps = 512
    is_plain = False
    """For the ablation: every step attends to every other, without S."""
    pull = 0.1
    """λ, the weight of the synchronized loss."""

    def __init__(self, layout: _Layout) -> None:
        self._layout, self.is_of_single_events = layout, layout.is_of_single_events
        self._numbers = {name: number for number, name in enumerate(layout.blocks, _OTHER + 1)}
        self._encoder = encoder.Encoder()

    @classmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self:
        examples = examples_of(items, parts_of)
        sizes = Counter(block_of(step) for each in examples for step in each.steps)
        blocks = [name for name, _ in sizes.most_common(MAX_BLOCKS)]
        model = cls(_Layout(blocks, all(len(item.events) == 1 for item in items)))
        model._prepare([each.steps for each in examples])
        model.learn(examples, model._build, options)
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = cls(json.decode((folder / _FILE).read_bytes(), type=_Layout))
        model.network = load_weights(model._build(), folder)
        return model

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(json.encode(self._layout))
        save_weights(self.network, folder)

    def steps(self, event: Event) -> list[str]:
        return parts_of(event)

    def score_sessions(self, sessions: Sequence[list[str]]) -> Scores:
        self._prepare(sessions)
        return super().score_sessions(sessions)

    def inputs(self, sessions: Sequence[Steps]) -> Batch:
        texts = self._encoder.encode([text_of(step) for steps in sessions for step in steps])
        blocks = [[self._numbers.get(block_of(s), _OTHER) for s in steps] for steps in sessions]
        rows = list(torch.split(texts, list(map(len, sessions))))
        return [pad_sequence(rows, batch_first=True), padded(blocks)]

    def reason(self, steps: list[str]) -> tuple[int, str]:
        attended = self.attended(steps)
        named = (
            f"the {printable(block_of(steps[at]))} {quoted(text_of(steps[at]))} ({share:.0%})"
            for at, share in attended
        )
        return attended[0][0], f"Attention fell on {'; '.join(named)}."

    def _prepare(self, sessions: Sequence[Steps]) -> None:
        texts = Counter(text_of(step) for steps in sessions for step in steps[-self.max_steps :])
        self._encoder.prepare(text for text, _ in texts.most_common(encoder.MAX_REMEMBERED))

    def _build(self) -> Synchronized:
        return Synchronized(len(self._numbers), self.is_plain, self.pull)
