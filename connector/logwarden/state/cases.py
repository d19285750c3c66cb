"""The LLM's queue, and its rulings."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from msgspec import json

from logwarden.records import Context, Ruling
from logwarden.state.database import Database

_decode = json.Decoder(Ruling).decode


MAX_COMPARED = 20_000
_MAX_SIBLINGS = 100


class Urgency(IntEnum):
    DECISIVE = 0
    """LightGBM is in doubt, so the verdict decides whether there is an alert."""
    ROUTINE = 1
    SETTLED = 2
    """The evidence is too strong to be cleared."""


class Case(NamedTuple):
    """One kind of event, with the sample that the LLM is shown."""

    id: str
    priority: float
    template_id: str
    signature: str
    shape_id: str
    sample: bytes
    activity: Context


_COLUMNS = ", ".join(Case._fields)


class CaseStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def shape_and_state(self, case_id: str) -> tuple[str, bool] | None:
        """The shape of its sample, and whether it is waiting."""
        query = "SELECT shape_id, judge IS NULL FROM cases WHERE id = ?"
        return next(self._sql.execute(query, (case_id,)), None)

    def open(self, case: Case, urgency: Urgency) -> None:
        siblings = f"SELECT 1 FROM cases WHERE template_id = ? LIMIT {_MAX_SIBLINGS}"
        self._sql.execute(
            f"""INSERT INTO cases ({_COLUMNS}, urgency, siblings)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, (SELECT count(*) FROM ({siblings})))""",
            (*case, urgency, case.template_id),
        )

    def ruling(self, case_id: str | None) -> Ruling | None:
        query = "SELECT ruling FROM cases WHERE id = ? AND ruling IS NOT NULL"
        return next((_decode(ruling) for (ruling,) in self._sql.execute(query, (case_id,))), None)

    def latest_rulings(self, limit: int) -> list[tuple[Ruling, float]]:
        """Each with the classifier's score for its sample."""
        query = """SELECT ruling, priority FROM cases WHERE ruling IS NOT NULL
                   ORDER BY rowid DESC LIMIT ?"""
        return [(_decode(ruling), score) for ruling, score in self._sql.execute(query, (limit,))]

    def judged_samples(self) -> Iterator[tuple[Ruling, str]]:
        """Each ruling with the traces of the very event that was judged, while that is kept."""
        rows = self._sql.execute(
            """SELECT ruling, traces FROM cases JOIN findings ON case_id = id
               WHERE ruling IS NOT NULL AND text = json_extract(CAST(sample AS TEXT), '$.text')
               GROUP BY id ORDER BY cases.rowid DESC LIMIT 1000"""
        )
        return ((_decode(ruling), traces) for ruling, traces in rows)

    def hostile(self) -> set[str]:
        return {each for (each,) in self._sql.execute("SELECT id FROM cases WHERE is_hostile")}

    def margins(self, judge: str, activity: Context, below: float) -> tuple[list[float], int]:
        """The margins of the latest cases that score below, and how many others there are."""
        query = f"""SELECT priority < ?, iif(judge = ?, margin, NULL) FROM cases WHERE activity = ?
                    ORDER BY rowid DESC LIMIT {MAX_COMPARED}"""
        rows = self._sql.execute(query, (below, judge, activity)).fetchall()
        margins = [margin for is_below, margin in rows if is_below and margin is not None]
        return margins, sum(not is_below for is_below, _ in rows)

    def next_batch(self, limit: int, staying_with: Context) -> list[Case]:
        """The most urgent cases of one activity.

        A case that keeps failing goes to the back, so that it cannot block the queue. Templates
        take turns, so that one program's many spellings cannot either.
        """
        query = f"""SELECT {_COLUMNS} FROM cases
                    WHERE judge IS NULL AND (failures / 2, urgency, activity) = (
                        SELECT failures / 2, urgency, activity FROM cases WHERE judge IS NULL
                        ORDER BY 1, 2, activity != ?, activity = 'text', activity LIMIT 1)
                    ORDER BY priority DESC, siblings, rowid LIMIT ?"""
        return list(map(Case._make, self._sql.execute(query, (staying_with, limit))))

    def next_to_explain(self, below: float) -> Case | None:
        """One that is an alert only because of its ruling, the surest first."""
        query = f"""SELECT {_COLUMNS} FROM cases
                    WHERE is_hostile AND NOT is_explained AND priority < ?
                    AND EXISTS (SELECT 1 FROM findings WHERE case_id = cases.id)
                    ORDER BY margin DESC LIMIT 1"""
        return next(map(Case._make, self._sql.execute(query, (below,))), None)

    def waiting(self) -> int:
        return int(
            self._sql.execute("SELECT count(*) FROM cases WHERE judge IS NULL").fetchone()[0]
        )

    def count_failure(self, case_id: str) -> None:
        self._sql.execute("UPDATE cases SET failures = failures + 1 WHERE id = ?", (case_id,))

    def close(self, case_id: str, judge: str, margin: float | None) -> None:
        query = "UPDATE cases SET judge = ?, margin = ? WHERE id = ?"
        self._sql.execute(query, (judge, margin, case_id))

    def put_ruling(self, case_id: str, ruling: Ruling | None, is_explained: bool = False) -> None:
        is_hostile = ruling is not None and ruling.raises
        query = "UPDATE cases SET ruling = ?, is_hostile = ?, is_explained = ? WHERE id = ?"
        self._sql.execute(
            query, (ruling and json.encode(ruling), is_hostile, is_explained, case_id)
        )

    def reopen_others(self, judge: str) -> None:
        """Another judge's rulings stand until this one has seen their cases."""
        self._sql.execute("UPDATE cases SET judge = NULL WHERE judge != ?", (judge,))
