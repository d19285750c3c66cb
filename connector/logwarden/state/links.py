"""The edges of the incident graph: what each alert offers, and for how long."""

from logwarden.records import DAY, Link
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
