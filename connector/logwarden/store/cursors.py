"""How far each source has been read."""

from collections.abc import Mapping

from logwarden.store.database import Database


class Cursor:
    def __init__(self, database: Database, name: str, since: int) -> None:
        """`since` applies to a new cursor; one that exists goes on where it was."""
        self._database = database
        self._sql = database.sql
        self._name = name
        with database.transaction():
            self._sql.execute(
                "INSERT OR IGNORE INTO cursors VALUES (?, ?, ?)", (name, since, since)
            )
            query = "SELECT since, position FROM cursors WHERE name = ?"
            row: tuple[int, int] = self._sql.execute(query, (name,)).fetchone()
        self.since, self.position = row

    def advance(self, position: int) -> None:
        with self._database.transaction():
            query = "UPDATE cursors SET position = ? WHERE name = ?"
            self._sql.execute(query, (position, self._name))
        self.position = position

    def delete(self) -> None:
        with self._database.transaction():
            self._sql.execute("DELETE FROM cursors WHERE name = ?", (self._name,))

    def counts(self, width: int, start: int, end: int) -> dict[int, int]:
        """How many events were read from each stretch of this width."""
        with self._database.transaction():
            query = """SELECT start / :width * :width, sum(count) FROM slices
                       WHERE cursor = :name AND start >= :start AND start < :end GROUP BY 1"""
            values = {"name": self._name, "width": width, "start": start, "end": end}
            return dict(self._sql.execute(query, values))

    def record_counts(self, counts: Mapping[int, int]) -> None:
        with self._database.transaction():
            self._sql.executemany(
                "INSERT OR REPLACE INTO slices VALUES (?, ?, ?)",
                ((self._name, start, count) for start, count in counts.items()),
            )

    def forget_counts(self, start: int, end: int) -> None:
        with self._database.transaction():
            query = "DELETE FROM slices WHERE cursor = ? AND start >= ? AND start < ?"
            self._sql.execute(query, (self._name, start, end))
