"""A small pretrained text encoder. It is frozen, so each text is encoded once."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from logwarden.errors import UsageError
from logwarden.models.neural.loop import DEVICE

NAME = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
MAX_TOKENS = 96
MAX_REMEMBERED = 100_000
"""About 200 MB."""

_AT_A_TIME = 32


class Encoder:
    def __init__(self) -> None:
        disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(NAME, trust_remote_code=False)
            model = AutoModel.from_pretrained(NAME, use_safetensors=True, trust_remote_code=False)
        except OSError as error:
            raise UsageError(f"Cannot load the text encoder {NAME}: {error}") from error
        self._model = model.to(DEVICE)
        self._known: dict[str, Tensor] = {}

    def encode(self, texts: Sequence[str]) -> Tensor:
        self.prepare(texts)
        return torch.stack([self._known[text] for text in texts])

    def prepare(self, texts: Iterable[str]) -> None:
        """Many at once are quicker, because texts of one length then share a batch."""
        if len(self._known) > MAX_REMEMBERED:
            self._known.clear()
        new = sorted(dict.fromkeys(text for text in texts if text not in self._known), key=len)
        for start in range(0, len(new), _AT_A_TIME):
            some = new[start : start + _AT_A_TIME]
            self._known.update(zip(some, self._mean_of_tokens(some), strict=True))

    @torch.no_grad()
    def _mean_of_tokens(self, texts: list[str]) -> Tensor:
        tokens = self._tokenizer(
            texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        ).to(DEVICE)
        mask = tokens["attention_mask"][..., None]
        means: Tensor = (self._model(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)
        return means.cpu()
