"""`--model lstm-transformer`: an LSTM, a Transformer encoder, and attention over the steps."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from msgspec import json
from torch import Tensor, nn

from logwarden.core.records import MAX_TEMPLATES, Event
from logwarden.research.models.base import Item, Options
from logwarden.research.models.neural.attention import (
    AttentionModel,
    Judgement,
    padded,
    softmax_among,
)
from logwarden.research.models.neural.training import Batch, load_weights, save_weights
from logwarden.research.models.sessions import Steps, examples_of
from logwarden.research.models.steps import Templates, quoted

WINDOW = 50
"""The steps that are read together. Only the last attention spans a whole session."""

_WIDTH = 128
_PADDING, _RARE = 0, 1
_FILE = "steps.json"


class LstmTransformer(nn.Module):
    def __init__(self, steps: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(steps + 2, _WIDTH, _PADDING)
        self.lstm = nn.LSTM(_WIDTH, _WIDTH, num_layers=2, dropout=0.3, batch_first=True)
        self.encoder = nn.TransformerEncoderLayer(_WIDTH, 4, _WIDTH, dropout=0, batch_first=True)
        self.attention = nn.Linear(_WIDTH, 1)
        self.head = nn.Sequential(nn.Linear(_WIDTH + 1, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 1))

    def forward(self, steps: Tensor) -> Judgement:
        sessions, length = steps.shape
        width = min(length, WINDOW)
        windows = nn.functional.pad(steps, (0, -length % width)).view(-1, width)
        is_padding = windows == _PADDING
        used = ~is_padding[:, 0]
        embedded = self.embedding(windows[used])
        read = embedded + self.lstm(embedded)[0]
        states = read.new_zeros(*windows.shape, _WIDTH)
        states[used] = self.encoder(read, src_key_padding_mask=is_padding[used])
        states, present = states.view(sessions, -1, _WIDTH), ~is_padding.view(sessions, -1)
        attention = softmax_among(self.attention(states).squeeze(-1), present)
        # Attention gives only shares. With the length beside them, the head can count.
        attended, size = (attention[..., None] * states).sum(1), present.sum(1, keepdim=True)
        logits = self.head(torch.cat([attended, size.log()], 1)).squeeze(-1)
        if not self.training:
            # An attended step may only repeat what it heard from another, which is the one to show.
            _, heard = self.encoder.self_attn(read, read, read, key_padding_mask=is_padding[used])
            shares = attention.view(-1, 1, width)
            shares[used] = (shares[used] + shares[used] @ heard) / 2
        return Judgement(logits, attention[:, :length])


class LstmTransformerModel(AttentionModel):
    max_steps = 10_000

    def __init__(self, templates: Templates, known: list[str]) -> None:
        self._templates = templates
        self._numbers = {step: number for number, step in enumerate(known, _RARE + 1)}

    @classmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self:
        templates = Templates.mine(items)
        examples = examples_of(items, templates.steps)
        # The rarest steps share one embedding, which is then ready for those never seen.
        sessions_with = Counter(step for each in examples for step in dict.fromkeys(each.steps))
        known = [step for step, count in sessions_with.most_common(MAX_TEMPLATES) if count > 2]
        model = cls(templates, known)
        model.learn(examples, lambda: LstmTransformer(len(known)), options)
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        known = json.decode((folder / _FILE).read_bytes(), type=list[str])
        model = cls(Templates.load(folder), known)
        model.network = load_weights(LstmTransformer(len(known)), folder)
        return model

    def save(self, folder: Path) -> None:
        self._templates.save(folder)
        (folder / _FILE).write_bytes(json.encode(list(self._numbers)))
        save_weights(self.network, folder)

    def steps(self, event: Event) -> list[str]:
        return self._templates.steps(event)

    def inputs(self, sessions: Sequence[Steps]) -> Batch:
        return [padded([[self._numbers.get(step, _RARE) for step in steps] for steps in sessions])]

    def reason(self, steps: list[str]) -> tuple[int, str]:
        attended = self.attended(steps)
        named = (f"step {at + 1}, {quoted(steps[at])} ({share:.0%})" for at, share in attended)
        return attended[0][0], f"Of {len(steps):,} steps, attention fell on {'; '.join(named)}."
