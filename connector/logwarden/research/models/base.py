"""The interfaces of trainable models, their inputs, and loading a model by its kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import log1p
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from logwarden.core.errors import UsageError, needing_extra
from logwarden.core.model_card import GRAPH, LLM, MAX_EVENTS, read_card
from logwarden.core.records import MINUTE, Alert, Event, Link

KINDS = {
    "lightgbm": "logwarden.research.models.records:RecordModel",
    "sequence": "logwarden.research.models.sequence:SequenceModel",
    "lstm-transformer": "logwarden.research.models.neural.lstm_transformer:LstmTransformerModel",
    "sync-attention": "logwarden.research.models.neural.sync_attention:SynchronizedModel",
    GRAPH: "logwarden.research.models.neural.graph:GraphModel",
}

MAX_NEIGHBOURS = 12
LINK_KINDS = (
    *("address", "route", "visitor", "host", "seat", "account"),
    *("process", "child of", "attack on", "activity in", "trace"),
)
NODE_FEATURES = 7
EDGE_FEATURES = 2 * len(LINK_KINDS) + 4
SHARED = slice(0, len(LINK_KINDS))
"""The edge features that say which kinds of link two alerts share."""
IN_REACH = slice(len(LINK_KINDS), 2 * len(LINK_KINDS))
"""The edge features that say which of those links span the time between the alerts."""

_LINK_INDEX = {kind: index for index, kind in enumerate(LINK_KINDS)}


Scores = NDArray[np.float64]
"""From 0 to 1. NaN means that the model cannot score the item, as when it lacks columns."""


class Graph(NamedTuple):
    """An alert (node 0) and the alerts that share an entity with it, padded with zeros."""

    nodes: NDArray[np.float32]
    edges: NDArray[np.float32]

    @classmethod
    def of(cls, members: Sequence[tuple[Alert, list[Link]]]) -> Self:
        size = MAX_NEIGHBOURS + 1
        nodes = np.zeros((size, NODE_FEATURES), np.float32)
        edges = np.zeros((size, size, EDGE_FEATURES), np.float32)
        nodes[: len(members)] = [_node(alert) for alert, _ in members]
        links_by_key = [{link.key: link for link in links} for _, links in members]
        for one, other in permutations(range(len(members)), 2):
            edge = edges[one, other]
            for link in links_by_key[one].values():
                if partner := links_by_key[other].get(link.partner):
                    kind = _LINK_INDEX.get(link.key.partition("\t")[0], _LINK_INDEX["trace"])
                    edge[SHARED][kind] = 1
                    if link.start <= partner.end and partner.start <= link.end:
                        edge[IN_REACH][kind] = 1
            edge[IN_REACH.stop :] = _relation(members[one][0], members[other][0])
        return cls(nodes, edges)


class Edge(NamedTuple):
    """The edge from a graph's alert to one of its neighbours, which are numbered from 0."""

    graph: Graph
    neighbour: int


def silence_between(one: Alert, other: Alert) -> int:
    return max(0, one.start - other.end, other.start - one.end)


def _node(alert: Alert) -> list[float]:
    size = log1p(alert.count) / 5, log1p((alert.end - alert.start) / MINUTE) / 5
    flags = alert.inside, alert.refused, alert.is_futile, alert.login is not None
    return [alert.severity / 100, *size, *flags]


def _relation(one: Alert, other: Alert) -> list[float]:
    return [
        log1p(silence_between(one, other) / MINUTE) / 5,
        one.detector.id == other.detector.id,
        one.entity == other.entity,
        one.start < other.start,
    ]


class Item(Struct, frozen=True):
    """One labelled example: an event, a session's events in order, or a pair of alerts."""

    id: str
    events: list[Event]
    label: bool
    category: str = ""
    weight: float = 1
    edge: Edge | None = None


def events_of(items: Sequence[Item]) -> list[Event]:
    return [event for item in items for event in item.events]


def max_score_per_item(items: Sequence[Item], score: Callable[[list[Event]], Scores]) -> Scores:
    """Score every event, and give each item the highest score among its events."""
    starts = np.cumsum([0, *(len(item.events) for item in items[:-1])])
    return np.fmax.reduceat(score(events_of(items)), starts)


def steps_in_order(item: Item, steps: Callable[[Event], list[str]]) -> list[str]:
    """The steps of the item's latest events, in the pipeline's order: by time, then as read."""
    events = sorted(item.events, key=attrgetter("time"))[-MAX_EVENTS:]
    return [step for event in events for step in steps(event)]


def edges_of(items: Sequence[Item]) -> list[Edge]:
    return [item.edge for item in items if item.edge]


@dataclass(frozen=True)
class Options:
    normal_only: bool = False
    seed: int = 0


class Model(ABC):
    threshold = 0.5
    """The lowest score that alerts. `fit` may choose another, which the model card stores."""

    @classmethod
    @abstractmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self:
        """Load from data formats that cannot run code: JSON, LightGBM's text or safetensors."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def scores(self, items: Sequence[Item]) -> Scores: ...

    @property
    def needs(self) -> str:
        """What the input must have, for the error when the model can score none of it."""
        return "events like those that it was trained on"


class EventModel(Model):
    @abstractmethod
    def score_events(self, events: Sequence[Event]) -> Scores: ...

    @abstractmethod
    def reasons(self, events: Sequence[Event]) -> list[str]:
        """For each event, a sentence that says what raised its score."""

    def scores(self, items: Sequence[Item]) -> Scores:
        return max_score_per_item(items, self.score_events)


class SessionModel(Model):
    """Scores a session by its steps, which are all that is stored while the session is open."""

    needs_sessions = True
    """Whether training fails on events that belong to no session."""
    is_of_single_events = False
    """Whether it was trained without sessions, and so scores each event by itself."""

    @abstractmethod
    def steps(self, event: Event) -> list[str]:
        """The event's steps, usually one. They are stored and shown, so must hold no secret."""

    @abstractmethod
    def score_sessions(self, sessions: Sequence[list[str]]) -> Scores: ...

    @abstractmethod
    def reason(self, steps: list[str]) -> tuple[int, str]:
        """The position of the step that mattered most, and a sentence that says why."""

    def steps_of(self, item: Item) -> list[str]:
        return steps_in_order(item, self.steps)

    def scores(self, items: Sequence[Item]) -> Scores:
        return self.score_sessions(list(map(self.steps_of, items)))


class LinkModel(Model):
    """Scores whether two alerts belong to one incident."""

    @abstractmethod
    def score_edges(self, edges: Sequence[Edge]) -> Scores: ...

    def scores(self, items: Sequence[Item]) -> Scores:
        return self.score_edges(edges_of(items))


def model_class(kind: str) -> type[Model]:
    if kind not in KINDS:
        raise UsageError(f"There is no model {kind!r}. Choose from {', '.join([*KINDS, LLM])}.")
    with needing_extra("neural", f"The {kind} model"):
        found: type[Model] = resolve_name(KINDS[kind])
    return found


def load_model(folder: Path) -> Model:
    card = read_card(folder)
    kind = model_class(card.kind)
    try:
        model = kind.load(folder)
    except UsageError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        raise UsageError(f"The model in {folder} is damaged: {error}") from error
    model.threshold = card.threshold
    return model
