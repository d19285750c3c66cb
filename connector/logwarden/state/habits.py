"""When each thing was first seen."""

from collections.abc import Mapping

from logwarden.state.database import Database, stored_now
from logwarden.text.secrets import redact

Habit = tuple[str, str, str]
"""A signal, whose habit it is, and what: ("new_address", "ana", "192.0.2.7")."""

_RECORD = """INSERT INTO habits VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
             first_ref = iif(excluded.first_seen < first_seen, excluded.first_ref, first_ref),
             first_seen = min(first_seen, excluded.first_seen), stored = excluded.stored"""


class HabitStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def record(self, habit: Habit, time: int, ref: str) -> bool:
        """Says whether this event is the first of its kind, also when it is read again."""
        row = (*map(redact, habit), time, ref, stored_now())
        return bool(self._sql.execute(f"{_RECORD} RETURNING first_ref", row).fetchone()[0] == ref)

    def record_all(self, first_seen: Mapping[Habit, int]) -> None:
        rows = ((*map(redact, it), time, "", stored_now()) for it, time in first_seen.items())
        self._sql.executemany(_RECORD, rows)

    def watched_since(self, habit: Habit) -> int:
        query = "SELECT min(first_seen) FROM habits WHERE signal = ? AND owner = ?"
        return int(self._sql.execute(query, [*map(redact, habit[:2])]).fetchone()[0])

    def count(self, signal: str, owner: str, start: int, end: int, limit: int = -1) -> int:
        query = """SELECT count(*) FROM (SELECT 1 FROM habits
                   WHERE signal = ? AND owner = ? AND first_seen >= ? AND first_seen < ? LIMIT ?)"""
        return int(self._sql.execute(query, (signal, owner, start, end, limit)).fetchone()[0])

    def values(self, signal: str, owner: str, limit: int) -> list[str]:
        query = "SELECT value FROM habits WHERE signal = ? AND owner = ? LIMIT ?"
        return [value for (value,) in self._sql.execute(query, (signal, owner, limit))]
