"""The LLM's queue, and its rulings."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import json

from logwarden.records import Ruling
from logwarden.state.database import Database

_decode = json.Decoder(Ruling).decode


class Case(NamedTuple):
    """One kind of event, with the sample that the LLM is shown."""

    id: str
    priority: float
    template_id: str
    signature: str
    shape_id: str
    sample: bytes


class CaseStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def exists(self, case_id: str) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM cases WHERE id = ?", (case_id,)).fetchone())

    def open(self, case: Case) -> None:
        columns = ", ".join(Case._fields)
        self._sql.execute(f"INSERT INTO cases ({columns}) VALUES (?, ?, ?, ?, ?, ?)", case)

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

    def hostile_shapes(self) -> dict[str, str]:
        """For each case that was ruled malicious, the shape that was judged."""
        return dict(self._sql.execute("SELECT id, shape_id FROM cases WHERE is_hostile"))

    def hostile_share(self, judge: str, below_priority: float) -> tuple[int, int]:
        """How many of its latest such cases the judge ruled malicious, and how many there were."""
        query = """SELECT total(is_hostile), count(*) FROM
                   (SELECT is_hostile FROM cases WHERE judge = ? AND priority < ?
                    ORDER BY rowid DESC LIMIT 100)"""
        hostile, judged = self._sql.execute(query, (judge, below_priority)).fetchone()
        return int(hostile), judged

    def most_suspicious(self, limit: int) -> list[Case]:
        """A case that keeps failing goes to the back, so that it cannot block the queue."""
        query = f"""SELECT {", ".join(Case._fields)} FROM cases WHERE judge IS NULL
                    ORDER BY failures / 2, priority DESC LIMIT ?"""
        return list(map(Case._make, self._sql.execute(query, (limit,))))

    def waiting(self) -> int:
        return int(
            self._sql.execute("SELECT count(*) FROM cases WHERE judge IS NULL").fetchone()[0]
        )

    def count_failure(self, case_id: str) -> None:
        self._sql.execute("UPDATE cases SET failures = failures + 1 WHERE id = ?", (case_id,))

    def close(self, case_id: str, judge: str, ruling: Ruling | None) -> None:
        is_hostile = ruling is not None and ruling.raises
        query = "UPDATE cases SET judge = ?, ruling = ?, is_hostile = ? WHERE id = ?"
        self._sql.execute(query, (judge, ruling and json.encode(ruling), is_hostile, case_id))

    def reopen_others(self, judge: str) -> None:
        """Another judge's rulings stand until this one has seen their cases."""
        self._sql.execute("UPDATE cases SET judge = NULL WHERE judge != ?", (judge,))
