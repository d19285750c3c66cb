"""What joins the stages: an input, a parser, a detector and an output."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import Any, Literal, NamedTuple, Protocol

from logwarden.core.errors import UsageError
from logwarden.core.failures import Skips
from logwarden.core.records import DetectorInfo, Document, Event, Fields, Finding, Raw


class Input(Protocol):
    """A source of raw records. It must be picklable, because another process may read it."""

    @property
    def unread(self) -> Collection[str]:
        """What could not be read so far."""

    def batches(self, skips: Skips) -> Iterator[tuple[int, list[Raw]]]:
        """Yields each batch with its position: a file's place in a list, or a time."""


class Origin(NamedTuple):
    """The fields of an event that decide its Sigma log sources."""

    os: str
    program: str
    dataset: str
    channel: str
    code: str
    telemetry: str
    """The Sigma categories that a parser has put in `logwarden.telemetry`, between spaces."""
    present: frozenset[str]
    """Which of the parsers' `categories` fields it has."""


type TextParser = Callable[[str], Fields | None]
"""Returns ECS fields, or None for text that is not its product's."""


@dataclass(frozen=True, kw_only=True)
class Parser:
    """All that logwarden knows of one product. Give the parts that apply to it."""

    line: TextParser | None = None
    """Parses a whole line."""
    line_starts: str = ""
    """The characters that such a line can start with, if there are few."""
    is_envelope: bool = False
    """Whether the line wraps a program's message, as syslog does."""
    programs: Mapping[str, TextParser] = field(default_factory=dict)
    """Parsers of a program's messages, by its name in lower case, or `*` for any program."""
    documents: Mapping[str, Callable[[Fields], Fields]] = field(default_factory=dict)
    """By a field that only the product's JSON has, what gives that JSON its ECS fields.

    The document's own fields win over those returned. To correct one, change it in place.
    """
    order: int = 0
    """Parsers with a lower number are tried first."""
    sigma_fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Sigma's names for its fields, each with the names that an event has for it."""
    sigma_prefixes: Sequence[str] = ()
    """Where a shipper keeps the product's own fields."""
    categories: Mapping[str, str] = field(default_factory=dict)
    """By a field, the Sigma category of any event that has it."""
    log_sources: Callable[[Origin], Iterable[str]] = lambda origin: ()
    """Such as `service:sshd`. The parts of `event.dataset` are log sources already."""
    sigma_sources: Sequence[str] = ()
    """The log sources that it can give, by which `rules check` knows a misspelt one."""


class Detector(Protocol):
    """Judges each event by itself, so that any number of processes can share the work."""

    @property
    def describes(self) -> Sequence[DetectorInfo]:
        """The kinds of alert that it raises."""

    def findings(self, events: list[Event]) -> Iterable[Finding]:
        """A finding is evidence for an alert once its `fired_at` is set."""


type Kind = Literal["alerts", "incidents", "templates", "status"]


class Write(NamedTuple):
    """One document for an output."""

    kind: Kind
    id: str
    document: Document | None = None
    merged_into: str | None = None
    """For an incident that has become part of another, in place of a document."""
    earlier_count: int | None = None
    """The count with which this state last wrote it. Any other is another writer's."""


class Output(Protocol):
    def write(self, writes: list[Write]) -> list[bool]:
        """Says of each write whether it is done. The others are offered again later."""


def plugins(group: Literal["parsers", "detectors"]) -> Iterator[Any]:
    """What installed packages name in the entry point group `logwarden.<group>`."""
    for entry in _entry_points().select(group=f"logwarden.{group}"):
        try:
            yield entry.load()
        except Exception as error:
            raise UsageError(f"The plugin {entry.value} cannot be loaded: {error}") from error


@cache
def _entry_points() -> EntryPoints:
    return entry_points()
