"""What is usual at this site: first sightings, event rates, logins and templates."""

from array import array
from collections.abc import Iterable, Mapping
from zlib import crc32

from msgspec.structs import astuple

from logwarden.core.records import (
    DAY,
    HOUR,
    MAX_TEMPLATES,
    MINUTE,
    Activity,
    Login,
    Template,
    link_key,
)
from logwarden.core.secrets import redact
from logwarden.store.database import Database, stored_now

Sighting = tuple[str, str, str]
"""A signal, whose sighting it is, and what: ("new_address", "ana", "192.0.2.7")."""

_RECORD = """INSERT INTO sightings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
             first_ref = iif(excluded.first_seen < first_seen, excluded.first_ref, first_ref),
             first_seen = min(first_seen, excluded.first_seen), stored = excluded.stored"""


class SightingStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def record(self, sighting: Sighting, time: int, ref: str) -> bool:
        """Says whether this event is the first of its kind, also when it is read again."""
        row = (*map(redact, sighting), time, ref, stored_now())
        return bool(self._sql.execute(f"{_RECORD} RETURNING first_ref", row).fetchone()[0] == ref)

    def record_all(self, first_seen: Mapping[Sighting, int]) -> None:
        rows = ((*map(redact, it), time, "", stored_now()) for it, time in first_seen.items())
        self._sql.executemany(_RECORD, rows)

    def watched_since(self, sighting: Sighting) -> int:
        query = "SELECT min(first_seen) FROM sightings WHERE signal = ? AND owner = ?"
        return int(self._sql.execute(query, [*map(redact, sighting[:2])]).fetchone()[0])

    def count(self, signal: str, owner: str, start: int, end: int, limit: int = -1) -> int:
        query = """SELECT count(*) FROM (SELECT 1 FROM sightings
                   WHERE signal = ? AND owner = ? AND first_seen >= ? AND first_seen < ? LIMIT ?)"""
        return int(self._sql.execute(query, (signal, owner, start, end, limit)).fetchone()[0])

    def values(self, signal: str, owner: str, limit: int) -> list[str]:
        query = "SELECT value FROM sightings WHERE signal = ? AND owner = ? LIMIT ?"
        return [value for (value,) in self._sql.execute(query, (signal, owner, limit))]


KEPT = 64
"""The estimate is exact below this, and within about 13% above it."""


def sample_of(refs: Iterable[str]) -> list[int]:
    # CRC alone is too regular on references that count upwards; multiplying scatters it.
    return sorted({crc32(ref.encode()) * 0x9E3779B1 & 0xFFFFFFFF for ref in refs})[:KEPT]


class ActivityStore:
    """Roughly how many events each host logged in each period.

    A counter would double when events are read again. So a period keeps the smallest hashes of
    its events' references instead, and how small they are tells how many there were.
    """

    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, activity: Activity) -> int:
        """Returns the period's count."""
        host, start, hashes = *activity[:2], set(activity.hashes)
        query = "SELECT hashes FROM activity WHERE host = ? AND start = ?"
        for (known,) in self._sql.execute(query, (host, start)):
            hashes.update(array("I", known))
        smallest = sorted(hashes)[:KEPT]
        count = len(smallest) if len(smallest) < KEPT else (KEPT - 1) * 2**32 // smallest[-1]
        row = (host, start, count, array("I", smallest).tobytes())
        self._sql.execute("INSERT OR REPLACE INTO activity VALUES (?, ?, ?, ?)", row)
        return count

    def history(self, host: str, start: int, end: int) -> tuple[int | None, int]:
        """The first period in the span, and the highest count."""
        query = (
            "SELECT min(start), max(count) FROM activity WHERE host = ? AND start BETWEEN ? AND ?"
        )
        first, busiest = self._sql.execute(query, (host, start, end)).fetchone()
        return first, busiest or 0

    def last_before_gaps(
        self, since: int, until: int, gap: int, steady: float
    ) -> list[tuple[str, int]]:
        """Periods with `steady` active ones in the day up to them, and none for `gap` after."""
        return self._sql.execute(
            """SELECT host, start FROM activity AS last WHERE start > ? AND start <= ?
               AND NOT EXISTS (SELECT 1 FROM activity WHERE host = last.host
                               AND start > last.start AND start <= last.start + ?)
               AND (SELECT count(*) FROM activity WHERE host = last.host
                    AND start > last.start - ? AND start <= last.start) >= ?""",
            (since, until, gap, DAY, steady),
        ).fetchall()

    def forget(self, before: int) -> None:
        self._sql.execute("DELETE FROM activity WHERE start < ?", (before,))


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


class TemplateStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def get(self, template_id: str) -> Template | None:
        rows = self._sql.execute("SELECT * FROM templates WHERE id = ?", (template_id,))
        return next((Template(*row) for row in rows), None)

    def all(self) -> list[Template]:
        query = "SELECT * FROM templates ORDER BY rowid DESC LIMIT ?"
        return [Template(*row) for row in self._sql.execute(query, (MAX_TEMPLATES,))][::-1]

    def put(self, templates: Iterable[Template]) -> None:
        self._sql.executemany(
            """INSERT INTO templates VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
               text = excluded.text,
               first_seen = min(first_seen, excluded.first_seen),
               last_seen = max(last_seen, excluded.last_seen)""",
            map(astuple, templates),
        )
