"""Following a live source.

Events become searchable late and out of order, so no single position can say what has been
read. The cursor keeps a count for each slice of time instead. Where the cluster's count
differs, the slice is read again, which is harmless: findings are keyed by their event.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Protocol

from logwarden.cluster.search import Search
from logwarden.core.records import DAY, HOUR, MINUTE, SECOND, Raw
from logwarden.inputs.indices import records_of
from logwarden.store.cursors import Cursor
from logwarden.store.database import Database

SLICE = 2 * SECOND
RECENT = 5 * MINUTE
"""Every poll checks this far back. The last day is checked once in this long."""


class Reader(Protocol):
    def process(self, records: list[Raw]) -> None:
        """Called inside the transaction that records the page as read."""

    def between_pages(self) -> None: ...


class Follower:
    def __init__(
        self, search: Search, database: Database, reader: Reader, since: int, retention: int
    ) -> None:
        self._reader = reader
        self.search = search
        self._database = database
        self._retention = retention
        self.cursor = Cursor(database, f"{search.pattern} by {search.time_field}", since)
        self.events = 0
        self._checked_day_at = self._checked_all_at = 0

    def poll(self, now: int) -> None:
        cursor = self.cursor
        checks_day = now - self._checked_day_at >= RECENT
        start = _floor(max(cursor.since, cursor.position - (DAY if checks_day else RECENT)), SLICE)
        # A day at a time bounds the histogram; a day ahead finds hosts whose clock is wrong.
        for day in self._days(start, now):
            for first, last in self._changes(day, day + DAY, SLICE):
                self._read(first, last + SLICE)
            if cursor.position < day + DAY < now:
                cursor.advance(day + DAY)
        cursor.advance(max(cursor.position, now))
        if checks_day:
            self._checked_day_at = now
        if now - self._checked_all_at >= HOUR:
            self._check_older(now)
            self._checked_all_at = now

    def _days(self, start: int, now: int) -> Iterable[int]:
        if now - start <= 2 * DAY:
            return range(start, now + 1, DAY)
        busy_days = self.search.histogram(start, now + DAY, DAY)  # to leap over empty years
        return [max(day, start) for day in busy_days]

    def _check_older(self, now: int) -> None:
        """Past the last day, hours are compared. Their neighbours are read to refill windows."""
        start, end = _floor(now - self._retention, HOUR), _floor(now - DAY, HOUR) + HOUR
        for first, last in self._changes(start, end, HOUR):
            self._read(first - HOUR, last + 2 * HOUR)
        with self._database.transaction():
            hours = self.cursor.counts(HOUR, start, end - 2 * HOUR)
            self.cursor.forget_counts(0, end - 2 * HOUR)
            self.cursor.record_counts(hours)

    def _changes(self, start: int, end: int, width: int) -> Iterator[tuple[int, int]]:
        """The first and last slice of each run of changed ones, so that a run takes one search."""
        if end <= self.cursor.since:
            return
        stored = self.search.histogram(max(start, self.cursor.since), end, width)
        read = self.cursor.counts(width, start, end)
        for emptied in read.keys() - stored.keys():  # its index was deleted
            self.cursor.forget_counts(emptied, emptied + width)
        for changed, starts in groupby(stored, key=lambda each: stored[each] != read.get(each)):
            if changed:
                run = list(starts)
                yield run[0], run[-1]

    def _read(self, start: int, end: int) -> None:
        read_before = sum(self.cursor.counts(DAY, start, end).values())
        self.cursor.forget_counts(start, end)
        counts: Counter[int] = Counter()
        for hits in self.search.pages(max(start, self.cursor.since), end):
            slices = Counter(_floor(hit["sort"][0], SLICE) for hit in hits)
            counts = Counter({each: counts[each] for each in slices}) + slices
            with self._database.transaction():
                self._reader.process(list(records_of(hits)))
                self.cursor.record_counts(counts)
            self.events += max(0, len(hits) - read_before)
            read_before = max(0, read_before - len(hits))
            self._reader.between_pages()


def _floor(moment: int, width: int) -> int:
    return moment - moment % width
