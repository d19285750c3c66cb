"""Labels, the site models trained on them, and the past week's scores for measuring drift."""

from collections.abc import Iterable
from typing import NamedTuple

from logwarden.core.records import Context
from logwarden.store.database import Database, stored_now

MAX_LABELS = 3000
"""Of analysts', and again of the LLM's."""
KEPT_MODELS = 10


class Labelled(NamedTuple):
    id: str
    context: Context
    value: str
    is_attack: bool
    by_analyst: bool
    is_new: bool = True
    """Whether the model in force has not seen it."""


class Version(NamedTuple):
    number: int
    trained: int
    outcome: str
    """adopted, refused or withdrawn."""
    account: str


class LabelStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, labels: Iterable[Labelled]) -> None:
        """An analyst's label overrules the LLM's, and is new again when it is changed."""
        self._sql.executemany(
            """INSERT INTO labels VALUES (?, ?, ?, ?, ?, NULL, false) ON CONFLICT DO UPDATE
               SET is_attack = excluded.is_attack, by_analyst = excluded.by_analyst,
                   first_used = NULL, is_withdrawn = false
               WHERE (excluded.by_analyst, excluded.is_attack != is_attack) > (by_analyst, 0)""",
            (label[:-1] for label in labels),
        )
        for by_analyst in (False, True):
            self._sql.execute(
                """DELETE FROM labels WHERE rowid IN (SELECT rowid FROM labels WHERE by_analyst = ?
                   ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                (by_analyst, MAX_LABELS),
            )

    def all(self) -> list[Labelled]:
        """The oldest first."""
        query = """SELECT id, context, value, is_attack, by_analyst, coalesce(first_used > ?, true)
                   FROM labels WHERE NOT is_withdrawn ORDER BY rowid"""
        return list(map(Labelled._make, self._sql.execute(query, (self.in_force(),))))

    def has_untried(self) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM labels WHERE first_used IS NULL").fetchone())

    def add_model(self, trees: str | None, account: str) -> None:
        """Without trees, it records an attempt that was refused."""
        row = (stored_now(), "adopted" if trees else "refused", account, trees)
        number = self._sql.execute(
            "INSERT INTO site_models VALUES (NULL, ?, ?, ?, ?)", row
        ).lastrowid
        self._sql.execute("UPDATE labels SET first_used = ? WHERE first_used IS NULL", (number,))
        self._sql.execute(
            """DELETE FROM site_models WHERE number IN (SELECT number FROM site_models
               WHERE outcome = ? ORDER BY number DESC LIMIT -1 OFFSET ?)""",
            (row[1], KEPT_MODELS),
        )

    def versions(self) -> list[Version]:
        query = f"SELECT {', '.join(Version._fields)} FROM site_models ORDER BY number"
        return list(map(Version._make, self._sql.execute(query)))

    def in_force(self) -> int:
        """The number of the model, or 0 for the classifier alone."""
        query = "SELECT coalesce(max(number), 0) FROM site_models WHERE outcome = 'adopted'"
        return int(self._sql.execute(query).fetchone()[0])

    def trees(self, number: int) -> str | None:
        rows = self._sql.execute("SELECT trees FROM site_models WHERE number = ?", (number,))
        return next((trees for (trees,) in rows), None)

    def withdraw(self, number: int) -> int:
        """Also sets aside the labels that it added, or they would bring it back. Counts those."""
        query = "UPDATE site_models SET outcome = 'withdrawn', trees = NULL WHERE number = ?"
        self._sql.execute(query, (number,))
        query = "UPDATE labels SET is_withdrawn = true WHERE first_used > ? AND first_used <= ?"
        return self._sql.execute(query, (self.in_force(), number)).rowcount


_WEEK = 7 * 86_400


class Period(NamedTuple):
    """How many events scored in each band."""

    plain: int
    doubtful: int
    suspicious: int
    malicious: int


class HealthStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, period: Period) -> None:
        self._sql.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", (*period, stored_now()))
        self._sql.execute("DELETE FROM scores WHERE stored < ?", (stored_now() - _WEEK,))

    def past_week(self) -> Period:
        totals = ", ".join(f"coalesce(sum({name}), 0)" for name in Period._fields)
        return Period._make(self._sql.execute(f"SELECT {totals} FROM scores").fetchone())
