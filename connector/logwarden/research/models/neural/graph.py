"""`--model graph`: a message-passing network that corrects the rarity weights' links."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from logwarden.core.errors import UsageError
from logwarden.research.models.base import (
    EDGE_FEATURES,
    IN_REACH,
    LINK_KINDS,
    NODE_FEATURES,
    SHARED,
    Edge,
    Item,
    LinkModel,
    Options,
    Scores,
    edges_of,
)
from logwarden.research.models.neural.training import (
    Batch,
    Schedule,
    load_weights,
    on_device,
    save_weights,
    train,
)

_WIDTH = 32
_ROUNDS = 2
_BATCH = 64
_STEPS = 300
_PRIOR = 2.0
"""The log-odds that the rarity weights' decision is right, before anything is learnt."""


def _layers(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, outputs))


class MessagePassing(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Linear(NODE_FEATURES, _WIDTH)
        self.message = _layers(_WIDTH + EDGE_FEATURES, _WIDTH)
        self.update = _layers(2 * _WIDTH, _WIDTH)
        self.correction = _layers(2 * _WIDTH + EDGE_FEATURES, 1)
        self.learnt_kinds: Tensor = nn.Buffer(torch.zeros(len(LINK_KINDS)))

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> Tensor:
        """For each graph, the log-odds that its first alert and that neighbour are one attack."""
        graphs, linked = torch.arange(len(nodes)), edges[..., SHARED].amax(-1, keepdim=True)
        if self.training:  # in use, some of an alert's neighbours have yet to arrive
            has_arrived = torch.rand_like(linked[:, :1]) < torch.rand_like(linked[:, :1, :1])
            has_arrived[:, 0, 0] = has_arrived[graphs, 0, neighbours + 1] = True
            linked = linked * has_arrived
        states = self.embedding(nodes)
        for _ in range(_ROUNDS):
            senders = states[:, None].expand(*edges.shape[:3], _WIDTH)
            messages = self.message(torch.cat([senders, edges], -1)) * linked
            received = messages.sum(2) / linked.sum(2).clamp(min=1)
            states = states + self.update(torch.cat([states, received], -1))
        one, other = states[:, 0], states[graphs, neighbours + 1]
        edge = edges[graphs, 0, neighbours + 1]
        correction = self.correction(torch.cat([one + other, one * other, edge], -1)).squeeze(-1)
        if self.training:
            self.learnt_kinds = self.learnt_kinds.maximum(edge[:, SHARED].amax(0))
        # The correction is only noise for a kind of link that training never showed.
        is_known = (edge[:, SHARED] <= self.learnt_kinds).all(-1)
        logits: Tensor = _PRIOR * (2 * edge[:, IN_REACH].amax(-1) - 1) + correction * is_known
        return logits


class GraphModel(LinkModel):
    def __init__(self, network: MessagePassing) -> None:
        self._network = network

    @classmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self:
        if options.normal_only:
            raise UsageError("The graph model learns from labelled incidents, not --normal-only.")

        def batches() -> Iterator[Batch]:
            for indices in torch.split(torch.randperm(len(items)), _BATCH):
                chosen = [items[index] for index in indices.tolist()]
                answers = torch.tensor([[item.label, item.weight] for item in chosen]).float()
                yield [*_inputs(edges_of(chosen)), *answers.T]

        def loss(network: MessagePassing, batch: Batch) -> Tensor:
            *inputs, labels, weights = batch
            return nn.functional.binary_cross_entropy_with_logits(network(*inputs), labels, weights)

        epochs = max(3, _STEPS * _BATCH // max(len(items), _BATCH))
        schedule = Schedule(epochs, learning_rate=3e-3, seed=options.seed)
        return cls(train(MessagePassing, batches, loss, schedule))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_weights(MessagePassing(), folder))

    def save(self, folder: Path) -> None:
        save_weights(self._network, folder)

    def score_edges(self, edges: Sequence[Edge]) -> Scores:
        with torch.no_grad():
            logits = self._network(*on_device(_inputs(edges)))
        scores: Scores = logits.sigmoid().double().cpu().numpy()
        return scores


def _inputs(edges: Sequence[Edge]) -> Batch:
    graphs, neighbours = zip(*edges, strict=True)
    stacked = map(np.stack, zip(*graphs, strict=True))
    return [*map(torch.from_numpy, stacked), torch.tensor(neighbours)]
