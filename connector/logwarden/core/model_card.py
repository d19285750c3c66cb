"""A model folder's card: what the model is, how it groups events, and how well it did."""

from collections.abc import Callable
from pathlib import Path

import msgspec
import re2
from msgspec import Struct

from logwarden.core.errors import UsageError
from logwarden.core.records import HOUR, SECOND, Event

MAX_EVENTS = 10_000
"""A longer session is judged by its latest events."""

FORMAT_VERSION = 1
EVIDENCE = "evidence"
"""The kind of the shipped classifier."""
GRAPH = "graph"
LLM = "llm"

_FILE = "card.json"


class Sessions(Struct, frozen=True):
    field: str = "session"
    pattern: str | None = None
    """If given, it finds the key in the event's text, and `field` is not used."""
    window_seconds: int | None = None
    """If given, each key starts a new session this often."""
    idle_seconds: int = HOUR // SECOND
    """A session is judged once the source has moved this far past its last event."""

    def key_function(self) -> Callable[[Event], str | None]:
        try:
            pattern = self.pattern and re2.compile(self.pattern)
        except re2.error as error:
            raise UsageError(f"The session pattern is not valid: {error}") from error

        def key_of(event: Event) -> str | None:
            if pattern:
                found = pattern.search(event.text)
                key = found and found[min(1, pattern.groups)]
            else:
                key = event.fields.get(self.field)
            if key is None:
                return None
            if self.window_seconds:
                return f"{key}@{event.time // (self.window_seconds * SECOND)}"
            return str(key)

        return key_of


class _Versioned(Struct):
    format_version: int


class Card(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    kind: str = EVIDENCE
    licence: str
    data: dict[str, str]
    """Each source, with its credit or a description."""
    metrics: dict[str, float] = {}
    """On examples that were kept back from training."""
    threshold: float = 0.5
    sessions: Sessions | None = None
    ollama_model: str | None = None
    """The name under which a tuned LLM was imported."""


def read_card(folder: Path) -> Card:
    try:
        content = (folder / _FILE).read_text("utf-8-sig")
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise UsageError(f"{folder} has model format {version}. Upgrade to use it.")
        return msgspec.json.decode(content, type=Card)
    except (OSError, ValueError) as error:
        raise UsageError(f"{folder} is not a logwarden model folder: {error}") from error


def write_card(card: Card, folder: Path) -> None:
    (folder / _FILE).write_bytes(msgspec.json.format(msgspec.json.encode(card)) + b"\n")
