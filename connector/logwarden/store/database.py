"""The state file: opening it, and changing it one transaction at a time."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import RLock

from logwarden.core.errors import StateError

# Each script takes the format from the version before to the one that begins its name.
_MIGRATIONS = {
    int(path.name.partition("_")[0]): path
    for path in Path(__file__).with_name("migrations").glob("*.sql")
}
FORMAT_VERSION = max(_MIGRATIONS)


def stored_now() -> float:
    """The current time in seconds, as the `stored` columns hold it."""
    return time.time()


class Database(AbstractContextManager["Database"]):
    """Threads and processes may share one; each takes its turn through `transaction`."""

    def __init__(self, path: Path | None = None) -> None:
        """Without a path, the state is a temporary file that vanishes with the process."""
        self._name = path or "the temporary state"
        self._lock = RLock()
        with self.explained():
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self.sql = sqlite3.connect(
                path or "", timeout=120, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(is_lasting=path is not None)
            except BaseException:
                self.sql.close()
                raise

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self.sql.close()

    def verify(self) -> None:
        """Finds damage before anything is written on top of it."""
        with self.explained():
            (result,) = self.sql.execute("PRAGMA quick_check(1)").fetchone()
            if result != "ok":
                raise sqlite3.DatabaseError(" ".join(result.split()))

    def _prepare(self, is_lasting: bool) -> None:
        version = self._version()
        self.sql.executescript("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000")
        if version == 0:
            journal = "WAL" if is_lasting else "MEMORY"
            self.sql.execute(f"PRAGMA journal_mode = {journal}")
        if version < FORMAT_VERSION:
            self._migrate()

    def _version(self) -> int:
        version: int = self.sql.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise StateError(f"{self._name} was written by a newer logwarden. Upgrade to open it.")
        return version

    def _migrate(self) -> None:
        """Upgrades in one transaction. Another process may have done so, so it checks again."""
        self.sql.autocommit = True  # or each script would begin by committing
        self.sql.execute("BEGIN IMMEDIATE")
        for version in range(self._version() + 1, FORMAT_VERSION + 1):
            self.sql.executescript(_MIGRATIONS[version].read_text())
        self.sql.executescript(f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT")
        self.sql.autocommit = sqlite3.LEGACY_TRANSACTION_CONTROL

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self.explained():
            if self.sql.in_transaction:
                yield
                return
            self.sql.execute("BEGIN IMMEDIATE")
            with self.sql:
                yield

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A part of a transaction, which is undone if it fails."""
        with self.transaction():
            self.sql.execute("SAVEPOINT part")
            try:
                yield
            except Exception:
                if self.sql.in_transaction:  # a full disk has undone all of it
                    self.sql.execute("ROLLBACK TO part")
                raise
            finally:
                if self.sql.in_transaction:
                    self.sql.execute("RELEASE part")

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError, sqlite3.DataError, sqlite3.IntegrityError:
            raise  # the fault of a value, and not of the file
        except sqlite3.Error as error:
            is_damaged = type(error) is sqlite3.DatabaseError
            advice = " It is damaged, and was left as it is. Move it away to rebuild it."
            raise StateError(f"Cannot use {self._name}: {error}.{advice * is_damaged}") from error
