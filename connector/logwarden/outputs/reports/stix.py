"""Incidents as STIX 2.1 objects."""

from collections.abc import Iterator
from hashlib import blake2b
from uuid import UUID

from logwarden.records import Document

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
