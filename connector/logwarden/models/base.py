"""What every trainable model can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from logwarden.models.graph import Edge
from logwarden.records import Event

Scores = NDArray[np.float64]
"""From 0 to 1, and NaN for what the model cannot judge, such as a record without its columns."""


class Item(Struct, frozen=True):
    """What one label is about: an event, a session's events in order, or a pair of alerts."""

    id: str
    events: list[Event]
    label: bool
    category: str = ""
    weight: float = 1
    edge: Edge | None = None


def worst_of_each(items: Sequence[Item], score: Callable[[list[Event]], Scores]) -> Scores:
    """A session is as suspicious as its worst event."""
    scores = score([event for item in items for event in item.events])
    return np.fmax.reduceat(scores, np.cumsum([0, *(len(item.events) for item in items[:-1])]))


def edges_of(items: Sequence[Item]) -> list[Edge]:
    return [item.edge for item in items if item.edge]


@dataclass(frozen=True)
class Options:
    normal_only: bool = False
    seed: int = 0


class Model(ABC):
    threshold = 0.5
    """The score from which it alerts. `fit` may choose another; the card stores it."""

    @classmethod
    @abstractmethod
    def fit(cls, items: Sequence[Item], options: Options) -> Self: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self:
        """Reads data only: JSON, LightGBM's text or safetensors."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def scores(self, items: Sequence[Item]) -> Scores: ...

    @property
    def needs(self) -> str:
        """What its input must have, for the message when it fits nothing."""
        return "events like those that it was trained on"


class EventModel(Model):
    @abstractmethod
    def score_events(self, events: Sequence[Event]) -> Scores: ...

    @abstractmethod
    def reasons(self, events: Sequence[Event]) -> list[str]:
        """For each, a sentence that says what raised its score."""

    def scores(self, items: Sequence[Item]) -> Scores:
        return worst_of_each(items, self.score_events)


class SessionModel(Model):
    """Judges a session by its steps, which are all that is stored of it while it is open."""

    @abstractmethod
    def steps(self, event: Event) -> list[str]:
        """Usually one. They are stored and shown, so they hold no secret."""

    @abstractmethod
    def score_sessions(self, sessions: Sequence[list[str]]) -> Scores: ...

    @abstractmethod
    def reason(self, steps: list[str]) -> tuple[int, str]:
        """The position of the step that mattered most, and a sentence that says why."""

    def steps_of(self, item: Item) -> list[str]:
        return [step for event in item.events for step in self.steps(event)]

    def scores(self, items: Sequence[Item]) -> Scores:
        return self.score_sessions(list(map(self.steps_of, items)))


class LinkModel(Model):
    """Judges whether two alerts belong to one incident."""

    @abstractmethod
    def score_edges(self, edges: Sequence[Edge]) -> Scores: ...

    def scores(self, items: Sequence[Item]) -> Scores:
        return self.score_edges(edges_of(items))
