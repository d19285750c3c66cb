"""Limits on the size and age of what the state file keeps."""

from logwarden.core.records import MAX_TEMPLATES
from logwarden.store.database import Database, stored_now

MAX_WAITING_FINDINGS = 500_000
"""For each rule. Only one that sees every web request comes near it."""
MAX_SIGHTINGS = 500_000
MAX_LOGIN_ROWS = 300_000
MAX_WAITING_LINES = 50_000
MAX_WAITING_KINDS = 20_000
MAX_JUDGED_KINDS = 200_000

_DAY = 86_400
_WAITING = "fired_at IS NULL AND detector NOT LIKE 'exception-%'"


def enforce_limits(database: Database) -> None:
    """Deletes what is past the size limits. Call it after the windows have been evaluated."""
    with database.transaction():
        run = database.sql.execute
        crowded = f"SELECT detector FROM findings WHERE {_WAITING} GROUP BY 1 HAVING count(*) > ?"
        for (detector,) in run(crowded, (MAX_WAITING_FINDINGS,)).fetchall():
            ours = f"detector = :detector AND {_WAITING}"
            run(
                f"""DELETE FROM findings WHERE {ours} AND (stored, time) < (
                        SELECT stored, time FROM findings WHERE {ours}
                        ORDER BY stored DESC, time DESC LIMIT 1 OFFSET :limit)""",
                {"detector": detector, "limit": MAX_WAITING_FINDINGS},
            )
        for table, key, among, first_to_keep, limit in (
            ("templates", "id", "true", "last_seen", MAX_TEMPLATES),
            ("sightings", "signal, owner, value", "true", "stored", MAX_SIGHTINGS),
            ("logins", "rowid", "true", "rowid", MAX_LOGIN_ROWS),
            ("waiting_lines", "rowid", "true", "rowid", MAX_WAITING_LINES),
            ("kinds", "id", "judge IS NULL", "urgency, siblings, rowid", MAX_WAITING_KINDS),
            ("kinds", "id", "judge IS NOT NULL", "rowid", MAX_JUDGED_KINDS),
        ):
            run(
                f"""DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} WHERE {among}
                    ORDER BY {first_to_keep} DESC LIMIT -1 OFFSET {limit})"""
            )


def forget_old(database: Database, retention_days: float, longest_window: int) -> None:
    """`longest_window` is the rules' longest timespan, in milliseconds."""
    retained = f"stored >= {stored_now()} - {round(retention_days * _DAY)}"
    in_reach = f"stored >= {stored_now()} - {2 * _DAY + longest_window // 1000}"
    with database.transaction():
        for statement in (
            f"DELETE FROM findings WHERE NOT {retained} OR ({_WAITING} AND NOT {in_reach})",
            f"DELETE FROM sightings WHERE NOT {retained}",
            f"DELETE FROM logins WHERE NOT {retained}",
            f"DELETE FROM waiting_lines WHERE NOT {in_reach}",
            # An incident is forgotten whole, or its document would shrink when it next grows.
            f"""DELETE FROM alerts WHERE incident_id NOT IN
                (SELECT incident_id FROM alerts WHERE {retained}
                 UNION SELECT id FROM outbox WHERE kind = 'incidents')""",
            "DELETE FROM summaries WHERE incident_id NOT IN (SELECT incident_id FROM alerts)",
            "DELETE FROM links WHERE alert_id NOT IN (SELECT id FROM alerts)",
            "DELETE FROM reach WHERE incident_id NOT IN (SELECT incident_id FROM alerts)",
            """DELETE FROM written WHERE id NOT IN
               (SELECT id FROM alerts UNION SELECT incident_id FROM alerts)""",
            "DELETE FROM closures WHERE alert_id NOT IN (SELECT id FROM alerts)",
            "DELETE FROM changed_incidents WHERE id NOT IN (SELECT incident_id FROM alerts)",
            """DELETE FROM notices WHERE incident_id NOT IN
               (SELECT incident_id FROM alerts UNION SELECT id FROM merges)""",
            "DELETE FROM merges WHERE merged_into NOT IN (SELECT incident_id FROM alerts)",
        ):
            database.sql.execute(statement)
