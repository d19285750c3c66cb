"""Builds the documents that the outbox names, and writes them to an output."""

from collections.abc import Iterator

from logwarden.core.protocols import Output, Write
from logwarden.core.records import refs_in
from logwarden.correlate.incidents import build_incident
from logwarden.outputs.documents import alert_document, incident_document, template_document
from logwarden.store.alerts import AlertStore
from logwarden.store.baseline import TemplateStore
from logwarden.store.database import Database
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.outbox import Entry, Outbox

_AT_A_TIME = 500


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
                    outbox.acknowledge(
                        entry, write.document["logwarden"].get("count") if write.document else None
                    )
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
