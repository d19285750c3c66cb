"""Lines that may be logins, kept until the LLM has said how to read them."""

from collections.abc import Iterable

from msgspec import msgpack

from logwarden.core.records import Event
from logwarden.store.database import Database, stored_now


class WaitingLines:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, lines: Iterable[tuple[str, Event]]) -> None:
        """Each comes with its template's id."""
        self._sql.executemany(
            "INSERT OR IGNORE INTO waiting_lines VALUES (?, ?, ?, ?)",
            ((it.ref, template, msgpack.encode(it), stored_now()) for template, it in lines),
        )

    def busiest_template(self) -> str | None:
        query = "SELECT template_id FROM waiting_lines GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"
        return next((template for (template,) in self._sql.execute(query)), None)

    def of(self, template_id: str) -> list[Event]:
        query = "SELECT event FROM waiting_lines WHERE template_id = ? ORDER BY rowid"
        return [
            msgpack.decode(it, type=Event) for (it,) in self._sql.execute(query, (template_id,))
        ]

    def remove(self, events: Iterable[Event]) -> None:
        self._sql.executemany(
            "DELETE FROM waiting_lines WHERE ref = ?", ((it.ref,) for it in events)
        )
