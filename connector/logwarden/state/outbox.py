"""Which documents the output has yet to acknowledge."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from logwarden.state.database import Database

Kind = Literal["alerts", "incidents", "templates", "status"]


class Entry(NamedTuple):
    sequence: int
    kind: Kind
    id: str


class Outbox:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, kind: Kind, ids: Iterable[str]) -> None:
        query = "INSERT OR REPLACE INTO outbox (kind, id) VALUES (?, ?)"
        self._sql.executemany(query, ((kind, id) for id in ids))

    def after(self, sequence: int, limit: int) -> list[Entry]:
        query = "SELECT * FROM outbox WHERE sequence > ? ORDER BY sequence LIMIT ?"
        return list(map(Entry._make, self._sql.execute(query, (sequence, limit))))

    def size(self) -> int:
        return int(self._sql.execute("SELECT count(*) FROM outbox").fetchone()[0])

    def written(self, id: str) -> int | None:
        """The number of events in the document, as it was last acknowledged."""
        rows = self._sql.execute("SELECT count FROM written WHERE id = ?", (id,))
        return next((count for (count,) in rows), None)

    def acknowledge(self, entry: Entry, count: int | None) -> None:
        if count is not None:
            self._sql.execute("INSERT OR REPLACE INTO written VALUES (?, ?)", (entry.id, count))
        deleted = self._sql.execute("DELETE FROM outbox WHERE sequence = ?", (entry.sequence,))
        if not deleted.rowcount:
            # Another process changed the document meanwhile, and we may have overwritten it.
            self.add(entry.kind, [entry.id])
