"""The edges of the incident graph: what each alert offers, and for how long."""

import json

from logwarden.records import DAY, Alert, Link
from logwarden.state.database import Database

_LONGEST = 2 * DAY
"""No alert lasts over a day, nor reaches further. That bounds a search from above as well."""


class LinkStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def of_alert(self, alert_id: str) -> dict[str, tuple[int, int]]:
        query = "SELECT link, start, end FROM links WHERE alert_id = ?"
        return {key: (start, end) for key, start, end in self._sql.execute(query, (alert_id,))}

    def put(self, alert_id: str, links: list[Link]) -> None:
        self._sql.execute("DELETE FROM links WHERE alert_id = ?", (alert_id,))
        self._sql.executemany(
            "INSERT INTO links VALUES (?, ?, ?, ?)",
            ((alert_id, link.key, link.start, link.end) for link in links),
        )

    def incidents_reached(self, link: Link) -> set[str]:
        query = "SELECT incident_id FROM reach WHERE link = ? AND end >= ? AND start <= ?"
        return {id for (id,) in self._sql.execute(query, (link.partner, link.start, link.end))}

    def extend_reach(self, incident_id: str, links: list[Link]) -> None:
        """Spans that overlap become one, so that a search does not grow with the incident."""
        overlapping = """DELETE FROM reach INDEXED BY reach_by_time
                         WHERE link = ? AND end >= ? AND start <= ? AND incident_id = ?
                         RETURNING start, end"""
        for key, _, start, end in links:
            for first, last in self._sql.execute(
                overlapping, (key, start, end, incident_id)
            ).fetchall():
                start, end = min(start, first), max(end, last)
            self._sql.execute(
                "INSERT INTO reach VALUES (?, ?, ?, ?)", (key, incident_id, start, end)
            )

    def move_reach(self, source: str, target: str) -> None:
        self._sql.execute(
            "UPDATE reach SET incident_id = ? WHERE incident_id = ?", (target, source)
        )

    def drop_reach(self, incident_id: str) -> None:
        self._sql.execute("DELETE FROM reach WHERE incident_id = ?", (incident_id,))

    def nearest(self, alert: Alert, links: list[Link], limit: int) -> list[str]:
        """The other alerts that offer a partner of these links within a day, whatever its reach."""
        rows = self._sql.execute(
            f"""SELECT alert_id FROM links
                WHERE link IN (SELECT value FROM json_each(:partners)) AND alert_id != :id
                  AND end BETWEEN :start - {DAY} AND :end + {DAY + _LONGEST}
                  AND start <= :end + {DAY}
                GROUP BY 1 ORDER BY min(abs(start + end - :start - :end)), 1 LIMIT {limit}""",
            {
                "partners": json.dumps([link.partner for link in links]),
                **{"id": alert.id, "start": alert.start, "end": alert.end},
            },
        )
        return [alert_id for (alert_id,) in rows]
