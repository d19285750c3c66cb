"""Reports for programs: JSON, CSV and STIX 2.1. They hold every incident, in flat memory."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import chain
from uuid import UUID, uuid4

from logwarden.core.display import as_cell
from logwarden.core.records import Document

_ATTACK_TIME = "2020-01-01T00:00:00.000Z"
"""A technique's object is the same in every export, so its times are fixed."""


def stix_id(kind: str, *parts: object) -> str:
    """Derived from the content, so that importing an export twice doubles nothing."""
    digest = blake2b(repr(parts).encode(), digest_size=16).digest()
    return f"{kind}--{UUID(bytes=digest, version=4)}"


def stix_objects(incident: Document, written: str) -> Iterator[Document]:
    """`written` stands for the time of its last change, where the document does not give that."""
    ours, event = incident["logwarden"], incident["event"]
    modified = event.get("ingested", written)

    def made(kind: str, key: object, **properties: object) -> Document:
        times = {
            "created": min(event.get("created", event["start"]), modified),
            "modified": modified,
        }
        return _object(kind, (ours["id"], key), **times, **properties)

    def related(source: Document, target: Document) -> Document:
        ends = {"source_ref": source["id"], "target_ref": target["id"]}
        return made("relationship", ends, relationship_type="related-to", **ends)

    subject = made(
        "incident",
        "",
        name=incident["message"],
        description=ours["report"],
        labels=[ours["severity"]],
        external_references=[{"source_name": "logwarden", "external_id": ours["id"]}],
    )
    yield subject
    for each in ours["indicators"]:
        indicator = made(
            "indicator",
            each["value"],
            name=each["value"],
            indicator_types=["anomalous-activity"],
            pattern=_pattern(each["type"], each["value"]),
            pattern_type="stix",
            valid_from=event["start"],
        )
        yield from (indicator, related(indicator, subject))
    techniques = incident["threat"]["technique"]
    for id in (*techniques["id"], *techniques["subtechnique"]["id"]):
        url = f"https://attack.mitre.org/techniques/{id.replace('.', '/')}/"
        source = {"source_name": "mitre-attack", "external_id": id, "url": url}
        times = {"created": _ATTACK_TIME, "modified": _ATTACK_TIME}
        technique = _object("attack-pattern", id, **times, name=id, external_references=[source])
        yield from (technique, related(subject, technique))


def _object(kind: str, key: object, **properties: object) -> Document:
    return {"type": kind, "spec_version": "2.1", "id": stix_id(kind, key), **properties}


def _pattern(kind: str, value: str) -> str:
    if kind == "ip":
        kind = "ipv6-addr" if ":" in value else "ipv4-addr"
    quoted = value.replace("\\", "\\\\").replace("'", "\\'")
    return f"[{kind}:value = '{quoted}']"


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
