"""What the output has yet to acknowledge, and what each notification channel is still owed."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from logwarden.core.protocols import Kind
from logwarden.core.records import Severity
from logwarden.store.database import Database, stored_now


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


class Notice(NamedTuple):
    incident_id: str
    severity: Severity
    is_escalation: bool
    queued: float


class NoticeStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def note_change(self, incident_id: str) -> None:
        self._sql.execute("INSERT OR IGNORE INTO changed_incidents VALUES (?)", (incident_id,))

    def take_changed(self, limit: int) -> list[str]:
        query = """DELETE FROM changed_incidents
                   WHERE id IN (SELECT id FROM changed_incidents LIMIT ?) RETURNING id"""
        return [id for (id,) in self._sql.execute(query, (limit,))]

    def queue(self, channel: str, ids: list[str], severity: Severity) -> None:
        """`ids` are an incident's own, then its former ones. Only a new height is news."""
        ours = f"channel = ? AND incident_id IN ({', '.join('?' * len(ids))})"
        self._sql.execute(f"DELETE FROM notices WHERE {ours} AND sent IS NULL", (channel, *ids))
        query = f"SELECT coalesce(max(severity), 0) FROM notices WHERE {ours}"
        (told,) = self._sql.execute(query, (channel, *ids)).fetchone()
        if severity > told:
            row = (channel, ids[0], severity, told > 0, stored_now())
            self._sql.execute("INSERT INTO notices VALUES (?, ?, ?, ?, ?, NULL, 0)", row)

    def told_to_all(self, ids: list[str]) -> int:
        """The severity of which each channel that is owed the incident has been told."""
        query = """SELECT coalesce(min(told), 0) FROM (
                       SELECT max(iif(sent IS NULL, 0, severity)) AS told FROM notices
                       WHERE incident_id IN (SELECT value FROM json_each(?)) GROUP BY channel)"""
        return int(self._sql.execute(query, (json.dumps(ids),)).fetchone()[0])

    def recall(self, channel: str, ids: list[str], severity: int) -> None:
        """Notes what an earlier state has sent."""
        query = "INSERT OR IGNORE INTO notices VALUES (?, ?, ?, false, 0, 0, 0)"
        self._sql.executemany(query, ((channel, id, severity) for id in ids))

    def owed(self, channel: str) -> list[Notice]:
        rows = self._sql.execute(
            """SELECT incident_id, severity, is_escalation, queued FROM notices
               WHERE channel = ? AND sent IS NULL ORDER BY severity DESC, queued""",
            (channel,),
        )
        return [Notice(id, Severity(severity), *rest) for id, severity, *rest in rows]

    def count_owed(self, channel: str) -> int:
        query = "SELECT count(*) FROM notices WHERE channel = ? AND sent IS NULL"
        return int(self._sql.execute(query, (channel,)).fetchone()[0])

    def any_owed(self) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM notices WHERE sent IS NULL").fetchone())

    def sent_within(self, channel: str, seconds: int) -> int:
        query = "SELECT count(*) FROM notices WHERE channel = ? AND sent > ?"
        return int(self._sql.execute(query, (channel, stored_now() - seconds)).fetchone()[0])

    def mark_tried(self, channel: str, notices: list[Notice]) -> None:
        query = "UPDATE notices SET tries = tries + 1 WHERE channel = ? AND incident_id = ?"
        self._sql.executemany(query, ((channel, notice.incident_id) for notice in notices))

    def mark_sent(self, channel: str, notices: list[Notice]) -> None:
        self._sql.executemany(
            f"INSERT OR REPLACE INTO notices VALUES (?, ?, ?, ?, ?, {stored_now()}, 0)",
            ((channel, *notice) for notice in notices),
        )
