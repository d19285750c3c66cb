"""Successful logins, filed under each link by which an alert could be related to them."""

from collections.abc import Iterable

from msgspec.structs import astuple

from logwarden.records import HOUR, MINUTE, Login, link_key
from logwarden.state.database import Database, stored_now

LONGEST_SESSION = 12 * HOUR
_SLOT = 10 * MINUTE
"""Of equal logins within this time, the first stands for all."""
_COLUMNS = ", ".join(f"logins.{name}" for name in Login.__struct_fields__)


class LoginStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, logins: Iterable[Login]) -> None:
        self._sql.executemany(
            f"""INSERT INTO logins VALUES (?, ?, ?, ?, ?, ?, ?, ?, true, {stored_now()})
                ON CONFLICT DO UPDATE
                SET time = excluded.time, ref = excluded.ref, text = excluded.text, is_new = true
                WHERE (excluded.time, excluded.ref) < (time, ref)""",
            (
                (link, login.time // _SLOT, *astuple(login))
                for login in logins
                for link in (
                    link_key("address", login.ip),
                    link_key("account", login.user),
                    link_key("seat", login.host, login.user),
                )
            ),
        )

    def latest(self, host: str, user: str, before: int) -> Login | None:
        """The one that the account's session on that host most likely began with."""
        rows = self._sql.execute(
            f"""SELECT {_COLUMNS} FROM logins WHERE link = ? AND time BETWEEN ? AND ? AND ip != ''
                ORDER BY time DESC, ip LIMIT 1""",
            (link_key("seat", host, user), before - LONGEST_SESSION, before),
        )
        return next((Login(*row) for row in rows), None)

    def around(self, incident_id: str, limit: int) -> list[Login]:
        """Those that share a link with the incident: first the ones since it began."""
        rows = self._sql.execute(
            f"""SELECT DISTINCT {_COLUMNS} FROM alerts
                JOIN links ON alert_id = alerts.id
                JOIN logins ON logins.link = links.link AND time BETWEEN start AND end
                WHERE incident_id = :id
                ORDER BY time < (SELECT min(raised) FROM alerts WHERE incident_id = :id), time, ref
                LIMIT :limit""",
            {"id": incident_id, "limit": limit},
        )
        return [Login(*row) for row in rows]

    def take_affected_alerts(self) -> list[str]:
        """The alerts that the logins stored since the last call may bear on."""
        rows = self._sql.execute(
            f"""SELECT DISTINCT alert_id FROM logins INDEXED BY new_logins
                JOIN links ON links.link = logins.link AND end >= time
                WHERE is_new AND start <= time + {LONGEST_SESSION}"""
        ).fetchall()
        self._sql.execute("UPDATE logins SET is_new = false WHERE is_new")
        return [alert_id for (alert_id,) in rows]
