"""A model folder's card: what the model is, what it was trained on, and how well it did."""

from pathlib import Path

import msgspec
from msgspec import Struct

from logwarden.errors import UsageError
from logwarden.models.sessions import Sessions

FORMAT_VERSION = 1
EVIDENCE = "evidence"
"""The kind of the shipped classifier."""
GRAPH = "graph"
LLM = "llm"

_FILE = "card.json"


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
