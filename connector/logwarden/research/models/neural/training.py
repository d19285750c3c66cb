"""The training loop that every neural model shares."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

log = logging.getLogger(__name__)

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

Batch = Sequence[Tensor]

_TOLERANCE = 1e-3
_FILE = "weights.safetensors"


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float = 1e-3
    patience: int = 5
    """Training stops after this many epochs without a lower loss on the held-out batches."""
    seed: int = 0


def train[Network: nn.Module](
    build: Callable[[], Network],
    batches: Callable[[], Iterable[Batch]],
    loss: Callable[[Network, Batch], Tensor],
    schedule: Schedule,
    held_out: Sequence[Batch] = (),
) -> Network:
    """Train a network, and return it as at its best epoch, or its last without `held_out`.

    `batches` is called once an epoch. It and `build` run after PyTorch is seeded.
    """
    torch.manual_seed(schedule.seed)
    network = build().to(DEVICE)
    optimizer = torch.optim.AdamW(network.parameters(), schedule.learning_rate)
    best_loss, best_epoch, best_weights = math.inf, 0, None
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        for batch in batches():
            optimizer.zero_grad()
            torch.autograd.backward(loss(network, on_device(batch)))
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
        network.eval()
        if not held_out:
            continue
        with torch.no_grad():
            mean = fmean(loss(network, on_device(batch)).item() for batch in held_out)
        log.debug("Epoch %d: loss %.4f on the kept-back data.", epoch, mean)
        if mean < best_loss - _TOLERANCE:
            best_loss, best_epoch, best_weights = mean, epoch, deepcopy(network.state_dict())
        elif epoch - best_epoch >= schedule.patience:
            break
    if best_weights:
        network.load_state_dict(best_weights)
    return network


def on_device(batch: Batch) -> list[Tensor]:
    return [tensor.to(DEVICE) for tensor in batch]


def save_weights(network: nn.Module, folder: Path) -> None:
    save_model(network, str(folder / _FILE))


def load_weights[Network: nn.Module](network: Network, folder: Path) -> Network:
    load_model(network, folder / _FILE)
    return network.to(DEVICE).eval()
