"""Following a live source.

Events become searchable late and out of order, so no single position can say what has been
read. The cursor keeps a count for each slice of time instead. A slice whose count in the
cluster differs is read again, which is harmless: findings are keyed by their event.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby

from logwarden.cluster.search import Search
from logwarden.records import DAY, MINUTE, SECOND, Raw
from logwarden.sources.indices import records_of
from logwarden.state.cursors import Cursor
from logwarden.state.database import Database

SLICE = 10 * SECOND
RECENT = 5 * MINUTE
"""How far back every poll looks. The full lookback is checked once in this long."""


class Follower:
    def __init__(self, search: Search, database: Database, since: int, lookback: int) -> None:
        self._search = search
        self._database = database
        self._lookback = lookback
        self._cursor = Cursor(database, f"{search.pattern} by {search.time_field}", since)
        self._looked_back_at = 0

    def poll(self, now: int, process: Callable[[list[Raw]], object]) -> None:
        cursor = self._cursor
        is_thorough = now - self._looked_back_at >= RECENT
        reach = self._lookback if is_thorough else min(RECENT, self._lookback)
        start = _slice_of(max(cursor.since, cursor.position - reach))
        # A day at a time bounds the histogram; a day ahead finds hosts whose clock is wrong.
        for day in range(start, now + DAY, DAY):
            self._read_changes(day, day + DAY, process)
            cursor.advance(max(cursor.position, min(day + DAY, now)))
        if is_thorough:
            cursor.forget_counts(before=_slice_of(now - self._lookback))
            self._looked_back_at = now

    def _read_changes(self, start: int, end: int, process: Callable[[list[Raw]], object]) -> None:
        since = self._cursor.since
        read = self._cursor.counts(start, end)
        stored = self._search.histogram(max(start, since), end, SLICE)
        for first, last in _changed_runs(stored, read):
            counts: Counter[int] = Counter()
            for hits in self._search.pages(max(first, since), last + SLICE):
                slices = [_slice_of(hit["sort"][0]) for hit in hits]
                counts.update(slices)
                with self._database.transaction():
                    process(records_of(hits))
                    self._cursor.record_counts({each: counts[each] for each in set(slices)})


def _slice_of(moment: int) -> int:
    return moment - moment % SLICE


def _changed_runs(stored: dict[int, int], read: dict[int, int]) -> Iterator[tuple[int, int]]:
    """The first and last slice of each run of changed ones, so that a run takes one search."""
    for changed, starts in groupby(stored, key=lambda start: stored[start] != read.get(start)):
        if changed:
            run = list(starts)
            yield run[0], run[-1]
