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
    Output,
    padded,
    softmax_among,
)
from logwarden.research.models.neural.training import Batch, load_weights, save_weights
from logwarden.research.models.sessions import Steps, examples_of
from logwarden.research.models.steps import Templates, quoted

WINDOW = 50
"""How many steps the LSTM and the encoder see at once. The last attention spans them all."""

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

    def forward(self, steps: Tensor) -> Output:
        sessions, length = steps.shape
        width = min(length, WINDOW)
        windows = nn.functional.pad(steps, (0, -length % width)).view(-1, width)
        is_padding = windows == _PADDING
        used = ~is_padding[:, 0]
        embedded = self.embedding(windows[used])
        encoded = embedded + self.lstm(embedded)[0]
        states = encoded.new_zeros(*windows.shape, _WIDTH)
        states[used] = self.encoder(encoded, src_key_padding_mask=is_padding[used])
        states, present = states.view(sessions, -1, _WIDTH), ~is_padding.view(sessions, -1)
        attention = softmax_among(self.attention(states).squeeze(-1), present)
        # Attention weights are proportions, so the head needs the length to tell counts.
        attended, size = (attention[..., None] * states).sum(1), present.sum(1, keepdim=True)
        logits = self.head(torch.cat([attended, size.log()], 1)).squeeze(-1)
        if not self.training:
            # For explanations, also credit the steps that an attended step attended to.
            _, self_attention = self.encoder.self_attn(
                encoded, encoded, encoded, key_padding_mask=is_padding[used]
            )
            shares = attention.view(-1, 1, width)
            shares[used] = (shares[used] + shares[used] @ self_attention) / 2
        return Output(logits, attention[:, :length])


class LstmTransformerModel(AttentionModel):
    max_steps = 10_000

    def __init__(self, templates: Templates, vocabulary: list[str]) -> None:
        self._templates = templates
        self._numbers = {step: number for number, step in enumerate(vocabulary, _RARE + 1)}

    @classmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self:
        templates = Templates.mine(items)
        examples = examples_of(items, templates.steps)
        # The rarest steps share one embedding, which is then ready for those never seen.
        sessions_with = Counter(step for each in examples for step in dict.fromkeys(each.steps))
        vocabulary = [step for step, count in sessions_with.most_common(MAX_TEMPLATES) if count > 2]
        model = cls(templates, vocabulary)
        model.learn(examples, lambda: LstmTransformer(len(vocabulary)), options)
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        vocabulary = json.decode((folder / _FILE).read_bytes(), type=list[str])
        model = cls(Templates.load(folder), vocabulary)
        model.network = load_weights(LstmTransformer(len(vocabulary)), folder)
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
