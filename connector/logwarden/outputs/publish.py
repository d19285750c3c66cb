"""Empties the outbox into an output."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from logwarden.outputs.documents import alert_document, incident_document, template_document
from logwarden.records import Document, refs_in
from logwarden.state.alerts import AlertStore
from logwarden.state.database import Database
from logwarden.state.dead_letters import DeadLetters
from logwarden.state.outbox import Entry, Kind, Outbox
from logwarden.state.templates import TemplateStore
from logwarden.triage.story import build_incident

_AT_A_TIME = 500


class Write(NamedTuple):
    kind: Kind
    id: str
    document: Document | None = None
    merged_into: str | None = None
    """For an incident that has become part of another, in place of a document."""
    earlier_count: int | None = None
    """The count with which this state last wrote it. Any other is another writer's."""

    @property
    def events(self) -> int | None:
        return self.document["logwarden"].get("count") if self.document else None


class Output(Protocol):
    def write(self, writes: list[Write]) -> list[bool]:
        """Says of each write whether it is done. The others stay in the outbox."""


def publish(database: Database, output: Output, dead_letters: DeadLetters) -> int:
    """Returns how many documents the output rejected."""
    outbox = Outbox(database)
    position = rejected = 0
    while True:
        with database.transaction():
            entries = outbox.after(position, _AT_A_TIME)
            writes = [_rendered(entry, database, dead_letters) for entry in entries]
        if not entries:
            return rejected
        done = output.write(writes)
        with database.transaction():
            for entry, write, is_done in zip(entries, writes, done, strict=True):
                if is_done:
                    outbox.acknowledge(entry, write.events)
        rejected += done.count(False)
        position = entries[-1].sequence


def _rendered(entry: Entry, database: Database, dead_letters: DeadLetters) -> Write:
    def refs() -> Iterator[str]:
        store = AlertStore(database)
        yield from refs_in([*filter(None, [store.get(entry.id)]), *store.of_incident(entry.id)])

    with dead_letters.catching("output", refs()):
        return _write_of(entry, database)._replace(earlier_count=Outbox(database).written(entry.id))
    return Write(entry.kind, entry.id)


def _write_of(entry: Entry, database: Database) -> Write:
    _, kind, id = entry
    alerts = AlertStore(database)
    if kind == "templates":
        template = TemplateStore(database).get(id)
        return Write(kind, id, template_document(template) if template else None)
    if kind == "alerts":
        alert = alerts.get(id)
        return Write(kind, id, alert_document(alert) if alert else None)
    if target := alerts.merged_into(id):
        return Write(kind, id, merged_into=target)
    incident = build_incident(id, database)
    return Write(kind, id, incident_document(incident) if incident else None)
