"""When each thing was first seen."""

from logwarden.state.database import Database, stored_now

Habit = tuple[str, str, str]
"""A signal, whose habit it is, and what: ("new_address", "ana", "192.0.2.7")."""


class HabitStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def record(self, habit: Habit, time: int, ref: str) -> bool:
        """Says whether this event is the first of its kind, also when it is read again."""
        (first_ref,) = self._sql.execute(
            f"""INSERT INTO habits VALUES (:signal, :owner, :value, :time, :ref, {stored_now()})
               ON CONFLICT DO UPDATE SET
               first_ref = iif(:time < first_seen, :ref, first_ref),
               first_seen = min(first_seen, :time), stored = excluded.stored
               RETURNING first_ref""",
            dict(zip(("signal", "owner", "value"), habit, strict=True), time=time, ref=ref),
        ).fetchone()
        return bool(first_ref == ref)

    def watched_since(self, habit: Habit) -> int:
        query = "SELECT min(first_seen) FROM habits WHERE signal = ? AND owner = ?"
        return int(self._sql.execute(query, habit[:2]).fetchone()[0])

    def count(self, signal: str, owner: str, start: int, end: int) -> int:
        query = """SELECT count(*) FROM habits
                   WHERE signal = ? AND owner = ? AND first_seen >= ? AND first_seen < ?"""
        return int(self._sql.execute(query, (signal, owner, start, end)).fetchone()[0])
