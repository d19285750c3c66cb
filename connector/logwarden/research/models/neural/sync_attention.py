"""`--model sync-attention`: attention within each source's block of events, then across blocks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path
from typing import Self

import torch
from msgspec import Struct, json
from torch import Tensor, nn
from torch.nn.functional import one_hot
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from logwarden.core.display import printable
from logwarden.core.errors import UsageError
from logwarden.core.records import Event
from logwarden.core.shape import mask_with_secrets
from logwarden.research.models.base import Item, Options, Scores
from logwarden.research.models.neural.attention import (
    AttentionModel,
    Output,
    padded,
    softmax_among,
)
from logwarden.research.models.neural.training import DEVICE, Batch, load_weights, save_weights
from logwarden.research.models.sessions import Steps, examples_of
from logwarden.research.models.steps import named_steps, quoted, safe_text

ENCODER_NAME = "sentence-transformers/all-MiniLM-L6-v2"
ENCODER_WIDTH = 384
MAX_TOKENS = 96
MAX_CACHED = 100_000
"""How many embeddings are cached: about 200 MB."""
MAX_PARAMETERS = 16
"""How many of a request's query parameters become steps, the longest first."""
MAX_BLOCKS = 30
NOISE = 0.2
"""The deviation of the noise that is added to the normalized embeddings in training."""

_BATCH = 32
_WIDTH = 64
_PADDING, _OTHER = 0, 1
_FILE = "blocks.json"

_PARAMETER_NAME = re.compile(r"^\?(?:[\w-]*+=)?")
_SOURCE_FIELDS = ("event.dataset", "winlog.channel", "event.category", "process.name")
_TEXT_FIELDS = {
    "user_agent.original": "user agent",
    "process.command_line": "command",
    "process.parent.command_line": "parent command",
    "message": "message",
}


class TextEncoder:
    """Embeds texts with a pretrained sentence encoder, and caches the embeddings."""

    def __init__(self) -> None:
        disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(ENCODER_NAME, trust_remote_code=False)
            model = AutoModel.from_pretrained(
                ENCODER_NAME, use_safetensors=True, trust_remote_code=False
            )
        except OSError as error:
            raise UsageError(f"Cannot load the text encoder {ENCODER_NAME}: {error}") from error
        self._model = model.to(DEVICE)
        self._cache: dict[str, Tensor] = {}

    def encode(self, texts: Sequence[str]) -> Tensor:
        self.prepare(texts)
        return torch.stack([self._cache[text] for text in texts])

    def prepare(self, texts: Iterable[str]) -> None:
        """Embed the texts that are not cached, batched by length to save padding."""
        if len(self._cache) > MAX_CACHED:
            self._cache.clear()
        new = sorted(dict.fromkeys(text for text in texts if text not in self._cache), key=len)
        for batch in batched(new, _BATCH, strict=False):
            self._cache.update(zip(batch, self._mean_of_tokens(list(batch)), strict=True))

    @torch.no_grad()
    def _mean_of_tokens(self, texts: list[str]) -> Tensor:
        tokens = self._tokenizer(
            texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        ).to(DEVICE)
        mask = tokens["attention_mask"][..., None]
        means: Tensor = (self._model(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)
        return means.cpu()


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
        self.text, self.block = nn.Linear(ENCODER_WIDTH, _WIDTH), nn.Embedding(self.blocks, _WIDTH)
        self.within, self.across = _Attention(), _Attention()
        self.attention, self.vote = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 1)
        self.expectation = nn.Linear(1, _WIDTH)

    def forward(self, texts: Tensor, blocks: Tensor) -> Output:
        texts = nn.functional.layer_norm(texts, [ENCODER_WIDTH])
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
        # Σⱼ ‖F(ŷⱼ) - Sⱼ‖². S is detached, or the blocks could agree by all becoming constant.
        gaps = self.expectation((means @ votes).sigmoid()) - signals.detach()
        disagreement = (gaps.square() * (filled & (others > 0))).mean(-1).sum(-1)
        return Output((attention * votes[..., 0]).sum(1), attention, self.pull * disagreement)


class _Layout(Struct):
    blocks: list[str]
    is_of_single_events: bool


class SynchronizedModel(AttentionModel):
    needs_sessions = False
    max_steps = 512
    is_plain = False
    """For the ablation: every step attends to every other, without S."""
    pull = 0.1
    """λ, the weight of the synchronized loss."""

    def __init__(self, layout: _Layout) -> None:
        self._layout, self.is_of_single_events = layout, layout.is_of_single_events
        self._numbers = {name: number for number, name in enumerate(layout.blocks, _OTHER + 1)}
        self._encoder = TextEncoder()

    @classmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self:
        examples = examples_of(items, _steps_of)
        sizes = Counter(_block_of(step) for each in examples for step in each.steps)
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
        return _steps_of(event)

    def score_sessions(self, sessions: Sequence[list[str]]) -> Scores:
        self._prepare(sessions)
        return super().score_sessions(sessions)

    def inputs(self, sessions: Sequence[Steps]) -> Batch:
        texts = self._encoder.encode([_text_of(step) for steps in sessions for step in steps])
        blocks = [[self._numbers.get(_block_of(s), _OTHER) for s in steps] for steps in sessions]
        rows = list(torch.split(texts, list(map(len, sessions))))
        return [pad_sequence(rows, batch_first=True), padded(blocks)]

    def reason(self, steps: list[str]) -> tuple[int, str]:
        attended = self.attended(steps)
        named = (
            f"the {printable(_block_of(steps[at]))} {quoted(_text_of(steps[at]))} ({share:.0%})"
            for at, share in attended
        )
        return attended[0][0], f"Attention fell on {'; '.join(named)}."

    def _prepare(self, sessions: Sequence[Steps]) -> None:
        texts = Counter(_text_of(step) for steps in sessions for step in steps[-self.max_steps :])
        self._encoder.prepare(text for text, _ in texts.most_common(MAX_CACHED))

    def _build(self) -> Synchronized:
        return Synchronized(len(self._numbers), self.is_plain, self.pull)


def _steps_of(event: Event) -> list[str]:
    """Split an event into steps: a block's name, a tab, and text with numbers and secrets
    masked."""
    fields = event.fields
    parts = [(part, _masked(fields[name])) for name, part in _TEXT_FIELDS.items() if name in fields]
    if "url.original" in fields:
        path, _, query = fields["url.original"].partition("?")
        longest = sorted(filter(None, query.split("&")), key=len, reverse=True)[:MAX_PARAMETERS]
        parts += [("path", _masked(path)), *(("query", _value_of(each)) for each in longest)]
    names = [("name", safe_text(str(name))) for name in named_steps(event)]
    if not parts and not (names and "events" in fields):
        parts.append(("message", _masked(event.text)))
    parts += names
    source = next((str(fields[name]) for name in _SOURCE_FIELDS if name in fields), "log")
    return [f"{' '.join(safe_text(source).split())} {part}\t{text}" for part, text in parts]


def _block_of(step: str) -> str:
    return step.partition("\t")[0]


def _text_of(step: str) -> str:
    return step.partition("\t")[2]


def _masked(text: str) -> str:
    return safe_text(mask_with_secrets(text))


def _value_of(parameter: str) -> str:
    """A query parameter's value. It is masked first, as only its name shows it to be a secret."""
    return _PARAMETER_NAME.sub("", _masked(f"?{parameter.replace('+', ' ')}"))
