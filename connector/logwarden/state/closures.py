"""The alerts of incidents that analysts have closed, and how far those incidents reached."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from logwarden.state.database import Database
from logwarden.state.findings import Cut


class Closure(NamedTuple):
    incident_id: str
    until: int
    alert_ids: list[str]


class ClosureStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def replace(self, closures: Iterable[Closure], since: int) -> None:
        """Takes all that reach past `since`. Any other such incident has been reopened."""
        self._sql.execute("UPDATE closures SET incident_id = NULL WHERE until >= ?", (since,))
        self._sql.executemany(
            """INSERT INTO closures VALUES (?1, ?2, ?3, (SELECT stored FROM alerts WHERE id = ?1))
               ON CONFLICT DO UPDATE SET incident_id = excluded.incident_id""",
            ((id, each.incident_id, each.until) for each in closures for id in each.alert_ids),
        )

    def cut_of(self, alert_id: str) -> Cut | None:
        """Events outside it make a new alert. That holds after a reopening too."""
        rows = self._sql.execute(
            "SELECT until, built FROM closures WHERE alert_id = ?", (alert_id,)
        )
        # A state that is being rebuilt has only the events' own times to go by.
        return next((Cut(until, built or inf) for until, built in rows), None)

    def incident_of(self, alert_id: str) -> str | None:
        rows = self._sql.execute("SELECT incident_id FROM closures WHERE alert_id = ?", (alert_id,))
        return next((incident_id for (incident_id,) in rows), None)

    def is_closed(self, incident_id: str) -> bool:
        query = "SELECT 1 FROM closures WHERE incident_id = ?"
        return bool(self._sql.execute(query, (incident_id,)).fetchone())
