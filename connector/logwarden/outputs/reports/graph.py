"""An incident's entities, laid out in columns: address, account, host, process."""

from itertools import pairwise, product
from typing import NamedTuple

from logwarden.records import Document, Severity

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
