"""Stored alerts, the links between them, and the incidents that they belong to, open or closed."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from logwarden.core.records import DAY, Alert, Link, Severity
from logwarden.store.database import Database, stored_now
from logwarden.store.findings import Cut

_decode = json.Decoder(Alert).decode

_LONGEST = 2 * DAY
"""No alert lasts over a day, nor reaches further. That bounds a search from above as well."""


class AlertStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def get(self, alert_id: str) -> Alert | None:
        return next(iter(self._select("id = ?", alert_id)), None)

    def of_incident(self, incident_id: str) -> list[Alert]:
        return self._select("incident_id = ?", incident_id)

    def all(self) -> list[Alert]:
        return self._select("true")

    def _select(self, condition: str, *values: str) -> list[Alert]:
        rows = self._sql.execute(
            f"SELECT record, incident_id FROM alerts WHERE {condition}", values
        )
        alerts = (replace(_decode(record), incident_id=incident) for record, incident in rows)
        return sorted(alerts, key=lambda alert: (alert.start, alert.id))

    def put(self, alert: Alert) -> None:
        self._sql.execute(
            "INSERT OR REPLACE INTO alerts VALUES (?, ?, ?, ?, ?, ?)",
            (
                alert.id,
                alert.incident_id,
                alert.raised,
                alert.severity >= Severity.HIGH,
                json.encode(alert),
                stored_now(),
            ),
        )

    def assign(self, alert_id: str, incident_id: str) -> None:
        self._sql.execute("DELETE FROM merges WHERE id = ?", (incident_id,))
        self._sql.execute("UPDATE alerts SET incident_id = ? WHERE id = ?", (incident_id, alert_id))

    def first_raised(self, incident_id: str) -> tuple[int, str]:
        query = "SELECT raised, id FROM alerts WHERE incident_id = ? ORDER BY raised, id LIMIT 1"
        raised, alert_id = self._sql.execute(query, (incident_id,)).fetchone()
        return raised, alert_id

    def move(self, source: str, target: str) -> list[str]:
        """Gives one incident's alerts to another, and returns their ids."""
        self._sql.execute("DELETE FROM merges WHERE id = ?", (target,))
        self._sql.execute(
            "UPDATE merges SET merged_into = ? WHERE merged_into = ?", (target, source)
        )
        query = "UPDATE alerts SET incident_id = ? WHERE incident_id = ? RETURNING id"
        return [alert_id for (alert_id,) in self._sql.execute(query, (target, source))]

    def record_merge(self, source: str, target: str) -> None:
        self._sql.execute("INSERT OR REPLACE INTO merges VALUES (?, ?)", (source, target))

    def merged_into(self, incident_id: str) -> str | None:
        query = "SELECT merged_into FROM merges WHERE id = ?"
        return next((target for (target,) in self._sql.execute(query, (incident_id,))), None)

    def former_ids(self, incident_id: str) -> list[str]:
        query = "SELECT id FROM merges WHERE merged_into = ? ORDER BY id"
        return [former for (former,) in self._sql.execute(query, (incident_id,))]

    def next_to_summarize(self) -> str | None:
        """The gravest incident of several alerts whose summary is missing or out of date."""
        rows = self._sql.execute(
            """SELECT incident_id FROM alerts
               WHERE incident_id IN (SELECT incident_id FROM alerts WHERE is_grave)
               GROUP BY 1 HAVING count(*) > 1 AND count(*) IS NOT
                   (SELECT alerts FROM summaries WHERE summaries.incident_id = alerts.incident_id)
               ORDER BY sum(is_grave) DESC LIMIT 1"""
        )
        return next((incident_id for (incident_id,) in rows), None)

    def put_summary(self, incident_id: str, alerts: int, text: str) -> None:
        query = "INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)"
        self._sql.execute(query, (incident_id, alerts, text))

    def summary(self, incident_id: str, alerts: int) -> str:
        query = "SELECT text FROM summaries WHERE incident_id = ? AND alerts = ?"
        return next((text for (text,) in self._sql.execute(query, (incident_id, alerts))), "")


class Closure(NamedTuple):
    incident_id: str
    until: int
    alerts: dict[str, int | None]
    """By its id, the number of events in each alert that another state wrote."""


class ClosureStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def replace(self, closures: Iterable[Closure], since: int) -> None:
        """Stores the closed incidents that end after `since`. Any other has been reopened."""
        self._sql.execute("UPDATE closures SET incident_id = NULL WHERE until >= ?", (since,))
        self._sql.executemany(
            """INSERT INTO closures
               VALUES (?1, ?2, ?3, (SELECT stored FROM alerts WHERE id = ?1 AND ?4 IS NULL), ?4)
               ON CONFLICT DO UPDATE SET incident_id = excluded.incident_id""",
            (
                (id, it.incident_id, it.until, count)
                for it in closures
                for id, count in it.alerts.items()
            ),
        )

    def cut_of(self, alert_id: str) -> tuple[Cut, int | None] | None:
        """Events outside the cut, or past the count, make a new alert, even after a reopening."""
        query = "SELECT until, built, count FROM closures WHERE alert_id = ?"
        rows = self._sql.execute(query, (alert_id,))
        return next(((Cut(until, built or inf), count) for until, built, count in rows), None)

    def incident_of(self, alert_id: str) -> str | None:
        rows = self._sql.execute("SELECT incident_id FROM closures WHERE alert_id = ?", (alert_id,))
        return next((incident_id for (incident_id,) in rows), None)

    def is_closed(self, incident_id: str) -> bool:
        query = "SELECT 1 FROM closures WHERE incident_id = ?"
        return bool(self._sql.execute(query, (incident_id,)).fetchone())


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
                "partners": json.encode([link.partner for link in links]).decode(),
                **{"id": alert.id, "start": alert.start, "end": alert.end},
            },
        )
        return [alert_id for (alert_id,) in rows]
