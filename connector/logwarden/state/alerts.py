"""Stored alerts, and the incident that each belongs to."""

from msgspec import json
from msgspec.structs import replace

from logwarden.records import Alert, Severity
from logwarden.state.database import Database, stored_now

_decode = json.Decoder(Alert).decode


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
