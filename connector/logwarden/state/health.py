"""How the classifier's scores were spread over the past week."""

from typing import NamedTuple

from logwarden.state.database import Database, stored_now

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
