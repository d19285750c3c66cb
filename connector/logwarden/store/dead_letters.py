"""The events that failed in some stage. Only their references are kept, and no log text."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from logwarden.core.errors import LogwardenError
from logwarden.core.failures import failure_of
from logwarden.core.records import Failure
from logwarden.store.database import Database, stored_now

log = logging.getLogger(__name__)

MAX_DEAD_LETTERS = 100_000
_NAMED = 10


class DeadLetters:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._sql = database.sql
        self._began = stored_now()
        self.failed = 0
        """How many events have failed since this was made."""

    def add(self, failures: Iterable[Failure]) -> None:
        with self._database.transaction():
            for failure in failures:
                query = "SELECT 1 FROM dead_letters WHERE ref = ? AND stored >= ?"
                if not self._sql.execute(query, (failure.ref, self._began)).fetchone():
                    self._add(failure)

    def _add(self, failure: Failure) -> None:
        query = "INSERT OR REPLACE INTO dead_letters VALUES (NULL, ?, ?, ?, ?)"
        number = self._sql.execute(query, (*failure, stored_now())).lastrowid or 0
        self._sql.execute(
            "DELETE FROM dead_letters WHERE number <= ?", (number - MAX_DEAD_LETTERS,)
        )
        self.failed += 1
        if self.failed <= _NAMED:
            log.error("%s failed in %s, and went to dead letters: %s", *failure)
        if self.failed == _NAMED:
            log.error("Further failed events are counted but not named.")

    @contextmanager
    def catching(self, stage: str, refs: Iterable[str]) -> Iterator[None]:
        """If the block fails, sends these events to dead letters. `refs` is read only then."""
        try:
            with self._database.explained():
                yield
        except LogwardenError:
            raise
        except Exception as error:
            with self._database.transaction():
                self.add([failure_of(ref, stage, error) for ref in refs])

    def all(self) -> list[Failure]:
        with self._database.transaction():
            query = "SELECT ref, stage, cause FROM dead_letters ORDER BY number"
            return list(map(Failure._make, self._sql.execute(query)))

    def size(self) -> int:
        with self._database.transaction():
            return int(self._sql.execute("SELECT count(*) FROM dead_letters").fetchone()[0])

    def remove(self, refs: Iterable[str]) -> None:
        self._sql.executemany("DELETE FROM dead_letters WHERE ref = ?", zip(refs, strict=True))
