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
        rows = self._sql.execute(
            """SELECT DISTINCT incident_id FROM links JOIN alerts ON alerts.id = alert_id
               WHERE link = ? AND end BETWEEN ? AND ? AND start <= ?""",
            (link.partner, link.start, link.end + _LONGEST, link.end),
        )
        return {incident_id for (incident_id,) in rows}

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
