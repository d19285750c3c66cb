"""Reports for programs: JSON, CSV and STIX. They hold every incident, in flat memory."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from uuid import uuid4

from logwarden.outputs.reports.stix import stix_objects
from logwarden.records import Document
from logwarden.text.display import as_cell

_COLUMNS = {
    "id": "logwarden.id",
    "severity": "logwarden.severity",
    "risk": "event.risk_score",
    "status": "logwarden.status",
    "start": "event.start",
    "end": "event.end",
    "title": "message",
    "entry_point": "logwarden.entry_point",
    "alerts": "logwarden.alert_count",
    "events": "logwarden.count",
    "addresses": "related.ip",
    "hosts": "related.hosts",
    "accounts": "related.user",
    "tactics": "threat.tactic.name",
    "actions": "logwarden.actions",
    "label": "logwarden.label",
    "note": "logwarden.note",
}


def as_json(documents: Iterable[Document]) -> Iterator[str]:
    """In ASCII, so that no character of a log can act on a terminal."""
    yield "["
    for position, document in enumerate(documents):
        yield ",\n" if position else "\n"
        yield json.dumps(document)
    yield "\n]\n"


def as_stix(incidents: Iterable[Document], written: str) -> Iterator[str]:
    def objects() -> Iterator[Document]:
        techniques = set()
        for each in (each for incident in incidents for each in stix_objects(incident, written)):
            if each["id"] not in techniques:
                yield each
            if each["type"] == "attack-pattern":
                techniques.add(each["id"])

    yield f'{{"type": "bundle", "id": "bundle--{uuid4()}"'
    found = objects()
    if first := next(found, None):  # a bundle may have no objects, but not an empty list of them
        yield ', "objects": '
        yield from as_json(chain([first], found))
    yield "}\n"


def as_csv(incidents: Iterable[Document]) -> Iterator[str]:
    yield _line(_COLUMNS)
    for incident in incidents:
        yield _line(as_cell(_value(incident, field)) for field in _COLUMNS.values())


def _value(document: Document, field: str) -> str:
    *parents, leaf = field.split(".")
    for parent in parents:
        document = document[parent]
    value = document.get(leaf)
    return "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def _line(cells: Iterable[str]) -> str:
    # Quoted throughout, for a spreadsheet that would otherwise split a cell at its semicolons.
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(cells)
    return text.getvalue()
