"""What the stages hand to each other. Every time is in milliseconds since the epoch."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from hashlib import blake2b
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec import Struct, field

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

MAX_TEMPLATES = 5000

Document = dict[str, Any]
"""JSON as a source or an output has it."""

Fields = dict[str, Any]
"""One event's ECS fields, with dotted keys."""

Raw = tuple[str, str | Document]
"""A line or document, after the reference that finds it again: `file:line` or `index/id`."""

Context = Literal["web", "command", "text"]
"""Where a value was found. `UNION SELECT` is an attack in a URL, and routine in a database log."""

Label = Literal["benign", "suspicious", "malicious"]


def stable_id(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


class Severity(IntEnum):
    """The numbers are those that Elastic Security gives these levels."""

    LOW = 21
    MEDIUM = 47
    HIGH = 73
    CRITICAL = 99


class Event(Struct, frozen=True, gc=False, array_like=True):
    ref: str
    time: int
    text: str
    """The line as it was logged."""
    fields: Fields
    shape: str
    """The event's content, decoded, with its numbers and ids masked."""


class Template(Struct):
    id: str
    text: str
    first_seen: int
    last_seen: int


class DetectorInfo(Struct, frozen=True):
    """A rule, or one category of the classifier, as an alert describes it."""

    id: str
    name: str
    description: str
    severity: Severity
    by: str
    tactics: tuple[str, ...] = ()
    techniques: tuple[str, ...] = ()
    author: str = ""
    links: tuple[str, ...] = ()
    """Fields whose value identifies an attacker who moves to a neighbouring address."""
    tool: str = ""
    """The dataset of the other tool, if the alert is that tool's."""
    escalates_at: int = 0
    """With this many events, an alert is one severity higher."""


CANCELLING = 1000
"""The step of a finding that takes earlier ones out of their window, and is never evidence.

It is the highest, so that it comes after the others that were logged in the same second.
"""


class Finding(Struct, gc=False, array_like=True):
    """One event that one detector cares about."""

    detector: str
    entity: str
    time: int
    ref: str
    text: str
    ip: str
    host: str
    user: str
    inside: bool
    """Whether the actor is on the host, rather than knocking from an address."""
    weight: int
    """How many events the line stands for, as in "message repeated 5 times"."""
    refused: bool
    traces: str
    """Other fields that can tie it to another event, in the form of an entity."""
    fired_at: int | None = None
    """When it became evidence for an alert. Until then it waits for a threshold or the LLM."""
    step: int = 0
    """Which of a correlation's rules matched."""
    value: str = ""
    """What a correlation counts or sums."""
    score: float = 1.0
    reason: str = ""
    kind_id: str | None = None


class Activity(NamedTuple):
    """A sample of what one host logged in one period, from which its size can be told."""

    host: str
    start: int
    hashes: list[int]


class Failure(NamedTuple):
    """An event that a stage could not handle."""

    ref: str
    stage: str
    cause: str


class Verdict(Struct, frozen=True):
    label: Label
    score: float
    by: str


class LlmVerdict(Struct, frozen=True):
    """The LLM's answer about one event, which stands for all events of its kind."""

    label: Label
    is_uncertain: bool
    """Such a verdict neither clears an event nor counts as a signal."""
    by: str
    sample_id: str
    """Identifies the text that was judged, the only one that the explanation is about."""
    entropy: float | None
    score: float = 0.5
    """Calibrated, on the scale of LightGBM's."""
    explanation: str = ""

    @property
    def raises(self) -> bool:
        return self.label == "malicious"

    @property
    def is_signal(self) -> bool:
        return self.label == "suspicious" and not self.is_uncertain

    @property
    def clears(self) -> bool:
        return self.label == "benign" and not self.is_uncertain


class Evidence(Struct, frozen=True):
    time: int
    ref: str
    text: str


class Login(Struct, frozen=True, order=True):
    FIELDS: ClassVar = ("source.ip", "host.name", "user.name")

    time: int
    ref: str
    text: str
    ip: str
    host: str
    user: str


class Link(NamedTuple):
    """Two alerts are joined when each offers the other's partner, and their spans overlap."""

    key: str
    partner: str
    start: int
    end: int


def link_key(kind: str, *names: str) -> str:
    return "\t".join([kind, *names]).lower()


class Indicator(NamedTuple):
    type: Literal["ip", "url"]
    value: str


class Alert(Struct, frozen=True):
    """All that one detector found about one entity in one period."""

    id: str
    detector: DetectorInfo
    entity: str
    start: int
    end: int
    raised: int
    """The time of the event that tipped it into being an alert."""
    count: int
    severity: Severity
    verdict: Verdict
    explanation: str
    evidence: list[Evidence]
    ips: list[str]
    hosts: list[str]
    users: list[str]
    inside: bool
    refused: bool
    """Whether every one of its events was."""
    traces: dict[str, list[str]]
    login: Login | None = None
    """How its account came to be on its host."""
    needs_review: bool = False
    llm_verdict: LlmVerdict | None = field(default=None, name="ruling")  # its stored name
    earlier_verdict: Verdict | None = None
    """What stood before the LLM changed it."""
    incident_id: str = ""
    window: int = 0
    """How far apart the events of one correlation or session may lie."""

    @property
    def risk(self) -> int:
        return round(self.severity * self.verdict.score)

    @property
    def is_of_an_account(self) -> bool:
        """It follows one account across addresses, some of which may be its owner's."""
        return self.inside and self.entity.startswith("logwarden.account=")

    @property
    def is_a_break_in(self) -> bool:
        """A login that came out of an attack on passwords or second factors."""
        is_a_login = self.detector.tactics[:1] in (("initial-access",), ("credential-access",))
        is_grave = self.severity >= Severity.HIGH
        return self.inside and is_a_login and is_grave and bool(self.window and self.users)

    @property
    def is_futile(self) -> bool:
        """It came from outside, and was refused or only looked around."""
        only_looks = self.detector.tactics[:1] in (("reconnaissance",), ("discovery",))
        # Only the internet's scans are to be expected.
        by_our_machine = only_looks and "internal" in self.traces.get("logwarden.connection", ())
        return not (self.inside or by_our_machine) and (self.refused or only_looks)


def refs_in(alerts: Iterable[Alert]) -> Iterator[str]:
    return (each.ref for alert in alerts for each in alert.evidence)


class Incident(Struct, frozen=True):
    id: str
    title: str
    severity: Severity
    risk: int
    alerts: list[Alert]
    """In order of time."""
    logins: list[Login]
    """Ordinary ones, by its addresses and accounts."""
    entry_point: str
    indicators: list[Indicator]
    victims: list[str]
    actions: list[str]
    summary: str
    """By the LLM, if one has written it."""
    former_ids: list[str]
    """Incidents that were merged into this one."""
    notified: int
    """The severity of which every channel has been told, or 0."""
