"""Teaches a causal language model to follow each prompt with its answer."""

import logging
import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel

from logwarden.models.neural.loop import DEVICE, Batch, Schedule, train

log = logging.getLogger(__name__)

BATCH_SIZE = 16
PROGRESS_BATCHES = 50

_UNSCORED = -100


class Exchange(NamedTuple):
    prompt: list[int]
    answer: list[int]


def teach(
    network: PreTrainedModel, exchanges: Sequence[Exchange], learning_rate: float, seed: int
) -> None:
    """One pass. Its last part is slower, so that the end does not rest on the last few batches."""
    _freeze_lower_half(network)
    by_length = sorted(exchanges, key=lambda each: len(each.prompt))
    batches = [
        _batch(by_length[start : start + BATCH_SIZE])
        for start in range(0, len(by_length), BATCH_SIZE)
    ]
    random.Random(seed).shuffle(batches)
    late = len(batches) * 7 // 10

    def told(places: range) -> Iterator[Batch]:
        for place in places:
            if place % PROGRESS_BATCHES == 0:
                log.info("Training: %d%% done.", 100 * place // len(batches))
            yield batches[place]

    for places, rate in ((range(late), 1), (range(late, len(batches)), 0.2)):
        schedule = Schedule(epochs=1, learning_rate=learning_rate * rate, seed=seed)
        train(lambda: network, partial(told, places), _loss, schedule)


def _freeze_lower_half(network: PreTrainedModel) -> None:
    """It saves half of the backward pass, and keeps what the model knows of words."""
    network.requires_grad_(False)
    layers = next(each for each in network.modules() if isinstance(each, nn.ModuleList))
    layers[len(layers) // 2 :].requires_grad_(True)


def _batch(exchanges: Sequence[Exchange]) -> Batch:
    """Padded on the left, so that only the last few positions need the costly output layer."""

    def padded(rows: list[list[int]], filler: int) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=filler, padding_side="left")

    tokens = padded([each.prompt + each.answer[:-1] for each in exchanges], -1)
    return tokens.clamp(min=0), tokens >= 0, padded([each.answer for each in exchanges], _UNSCORED)


def _loss(network: PreTrainedModel, batch: Batch) -> Tensor:
    tokens, mask, answers = batch
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_has_bfloat16()):
        logits = network(tokens, mask, logits_to_keep=answers.shape[1], use_cache=False).logits
    return nn.functional.cross_entropy(
        logits.float().flatten(0, 1), answers.flatten(), ignore_index=_UNSCORED
    )


def _has_bfloat16() -> bool:
    """Without instructions for it, it is far slower than float32."""
    if DEVICE.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
