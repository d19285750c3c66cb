"""Reports for people, made from incident documents: HTML, Markdown and PDF."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

lazy from weasyprint import HTML
lazy from weasyprint.urls import URLFetcher

from logwarden.core.attack import TACTICS
from logwarden.core.errors import UsageError, needing_extra
from logwarden.core.records import Document, Severity
from logwarden.detect.coverage import Coverage, blind_note
from logwarden.outputs.rendering import render

MAX_INCIDENTS = 200


class Overview:
    def __init__(self, incidents: Iterable[Document] = (), limit: int = MAX_INCIDENTS) -> None:
        self._incidents: list[Document] = []
        self._limit = limit
        self.by_severity: Counter[str] = Counter()
        self.alerts = 0
        self.start = self.end = ""
        for incident in incidents:
            self.add(incident)

    def add(self, incident: Document) -> None:
        self.by_severity[incident["logwarden"]["severity"]] += 1
        self.alerts += incident["logwarden"]["alert_count"]
        self.start = min(filter(None, (self.start, incident["event"]["start"])))
        self.end = max(self.end, incident["event"]["end"])
        self._incidents.append(incident)
        if len(self._incidents) > 2 * self._limit:
            self._incidents = self.riskiest

    @property
    def riskiest(self) -> list[Document]:
        def rank(incident: Document) -> tuple[float, str, str]:
            event = incident["event"]
            return -event["risk_score"], event["start"], event["id"]

        return sorted(self._incidents, key=rank)[: self._limit]

    @property
    def total(self) -> int:
        return self.by_severity.total()


COLUMNS = {"addresses": "Address", "accounts": "Account", "hosts": "Host", "processes": "Process"}
MAX_ROWS = 7


class Node(NamedTuple):
    name: str
    severity: str
    column: int
    row: float


class Graph(NamedTuple):
    headings: list[str]
    rows: int
    nodes: list[Node]
    edges: list[tuple[Node, Node]]


def graph_of(timeline: list[Document]) -> Graph:
    """Entities that one step names together are joined. Each has its gravest step's severity."""
    kinds = [kind for kind in COLUMNS if any(step[kind] for step in timeline)]
    columns = [_column(timeline, kind) for kind in kinds]
    rows = max((len(set(column.values())) for column in columns), default=0)
    nodes: dict[tuple[str, str], Node] = {}
    for position, (kind, column) in enumerate(zip(kinds, columns, strict=True)):
        boxes = list(dict.fromkeys(column.values()))
        for name, box in column.items():
            nodes[kind, name] = Node(*box, position, boxes.index(box) + (rows - len(boxes)) / 2)
    edges = {
        edge
        for step in timeline
        for left, right in pairwise(
            [nodes[kind, name] for name in step[kind]] for kind in kinds if step[kind]
        )
        for edge in product(left, right)
    }
    return Graph([COLUMNS[kind] for kind in kinds], rows, sorted({*nodes.values()}), sorted(edges))


def _column(timeline: list[Document], kind: str) -> dict[str, tuple[str, str]]:
    """Each name's label and severity. The least grave share one box when there are too many."""
    severities: dict[str, str] = {}
    for step in sorted(timeline, key=_gravity, reverse=True):
        for name in step[kind]:
            severities.setdefault(name, step["severity"])
    shown = MAX_ROWS if len(severities) <= MAX_ROWS else MAX_ROWS - 1
    rest = f"and {len(severities) - shown:,} more", "none"
    return {
        name: (name, severity) if place < shown else rest
        for place, (name, severity) in enumerate(severities.items())
    }


def _gravity(step: Document) -> int:
    return Severity.__members__.get(step["severity"].upper(), 0)


_HELPERS = {"graph_of": graph_of, "tactics": [name for _, name in TACTICS.values()]}


def render_report(
    overview: Overview,
    extension: str,
    overrides: Path | None,
    note: str = "",
    not_read: str = "",
    coverage: Sequence[Coverage] = (),
) -> str:
    return render(
        f"reports/report.{extension}",
        overrides,
        overview=overview,
        note=note,
        not_read=not_read,
        coverage=coverage,
        unwatched=blind_note(coverage),
        **_HELPERS,
    )


def incident_text(incident: Document) -> str:
    """Never from a user's template, whose mistake would then hold up the incident itself."""
    return render("reports/incident.md", None, incident=incident)


def as_pdf(html: str) -> bytes:
    try:
        with needing_extra("pdf", "A PDF"):
            document, fetcher = HTML, URLFetcher
    except OSError as error:
        raise UsageError(f"A PDF needs the Pango library: {error}") from error
    pdf: bytes = document(string=html, url_fetcher=fetcher(allowed_protocols=["data"])).write_pdf()
    return pdf
