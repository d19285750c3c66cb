"""Roughly how many events each host logged in each period.

A counter would double when events are read again. So a period keeps the smallest hashes of
its events' references instead, and how small they are tells how many there were.
"""

from array import array
from collections.abc import Iterable
from zlib import crc32

from logwarden.records import DAY, Activity
from logwarden.state.database import Database

KEPT = 64
"""The estimate is exact below this, and within about 13% above it."""


def sample_of(refs: Iterable[str]) -> list[int]:
    # CRC alone is too regular on references that count upwards; multiplying scatters it.
    return sorted({crc32(ref.encode()) * 0x9E3779B1 & 0xFFFFFFFF for ref in refs})[:KEPT]


class ActivityStore:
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
