"""One alert's part of the incident graph, in numbers. No name or address is among them."""

from collections.abc import Sequence
from itertools import permutations
from math import log1p
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from logwarden.records import MINUTE, Alert, Link

MAX_NEIGHBOURS = 12
KINDS = (
    *("address", "route", "visitor", "host", "seat", "account"),
    *("process", "child of", "attack on", "activity in", "trace"),
)
NODE_FEATURES = 7
EDGE_FEATURES = 2 * len(KINDS) + 4
SHARED = slice(0, len(KINDS))
"""The edge features that say which kinds of link two alerts share."""
IN_REACH = slice(len(KINDS), 2 * len(KINDS))
"""Those that say which of them the rarity weights let bridge the silence."""

_PLACES = {kind: place for place, kind in enumerate(KINDS)}


class Graph(NamedTuple):
    """The first node is the alert, and the others share an entity with it. Zeros pad the rest."""

    nodes: NDArray[np.float32]
    edges: NDArray[np.float32]

    @classmethod
    def of(cls, members: Sequence[tuple[Alert, list[Link]]]) -> Self:
        size = MAX_NEIGHBOURS + 1
        nodes = np.zeros((size, NODE_FEATURES), np.float32)
        edges = np.zeros((size, size, EDGE_FEATURES), np.float32)
        nodes[: len(members)] = [_node(alert) for alert, _ in members]
        offers = [{link.key: link for link in links} for _, links in members]
        for one, other in permutations(range(len(members)), 2):
            edge = edges[one, other]
            for link in offers[one].values():
                if partner := offers[other].get(link.partner):
                    kind = _PLACES.get(link.key.partition("\t")[0], _PLACES["trace"])
                    edge[SHARED][kind] = 1
                    if link.start <= partner.end and partner.start <= link.end:
                        edge[IN_REACH][kind] = 1
            edge[IN_REACH.stop :] = _relation(members[one][0], members[other][0])
        return cls(nodes, edges)


class Edge(NamedTuple):
    """From a graph's first alert to one of its neighbours, which count from 0."""

    graph: Graph
    neighbour: int


def silence_between(one: Alert, other: Alert) -> int:
    return max(0, one.start - other.end, other.start - one.end)


def _node(alert: Alert) -> list[float]:
    size = log1p(alert.count) / 5, log1p((alert.end - alert.start) / MINUTE) / 5
    manner = alert.inside, alert.refused, alert.is_futile, alert.login is not None
    return [alert.severity / 100, *size, *manner]


def _relation(one: Alert, other: Alert) -> list[float]:
    return [
        log1p(silence_between(one, other) / MINUTE) / 5,
        one.detector.id == other.detector.id,
        one.entity == other.entity,
        one.start < other.start,
    ]
