"""The LLM's queue, and the cache of its answers."""

from typing import NamedTuple

from msgspec import json

from logwarden.records import Ruling
from logwarden.state.database import Database

_decode = json.Decoder(Ruling).decode


class Case(NamedTuple):
    """One kind of event, with the sample that the LLM is shown."""

    id: str
    priority: float
    sample: str
    shape_id: str


class CaseStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def open(self, case: Case) -> bool:
        """Queues the case, and says whether it is new."""
        query = "INSERT OR IGNORE INTO cases VALUES (?, ?, ?, ?, NULL, NULL)"
        return bool(self._sql.execute(query, case).rowcount)

    def ruling(self, case_id: str | None) -> Ruling | None:
        query = "SELECT ruling FROM cases WHERE id = ? AND ruling IS NOT NULL"
        return next((_decode(ruling) for (ruling,) in self._sql.execute(query, (case_id,))), None)

    def shape_id(self, case_id: str) -> str:
        query = "SELECT shape_id FROM cases WHERE id = ?"
        return str(self._sql.execute(query, (case_id,)).fetchone()[0])

    def most_suspicious(self, unseen_by: str) -> Case | None:
        query = """SELECT id, priority, sample, shape_id FROM cases WHERE judge IS NOT ?
                   ORDER BY priority DESC LIMIT 1"""
        return next(map(Case._make, self._sql.execute(query, (unseen_by,))), None)

    def waiting(self, unseen_by: str) -> int:
        query = "SELECT count(*) FROM cases WHERE judge IS NOT ?"
        return int(self._sql.execute(query, (unseen_by,)).fetchone()[0])

    def close(self, case_id: str, judge: str, ruling: Ruling | None) -> None:
        query = "UPDATE cases SET judge = ?, ruling = ? WHERE id = ?"
        self._sql.execute(query, (judge, ruling and json.encode(ruling), case_id))

    def keep_most_suspicious(self, limit: int) -> None:
        self._sql.execute(
            """DELETE FROM cases WHERE id IN (SELECT id FROM cases WHERE judge IS NULL
                                              ORDER BY priority DESC LIMIT -1 OFFSET ?)""",
            (limit,),
        )


class AnswerCache:
    """Shared by every scan and daemon of one user, so no question is paid for twice."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __getitem__(self, question_id: str) -> Ruling | None:
        """None records an unusable answer; a question never asked raises KeyError."""
        with self._database.transaction():
            query = "SELECT ruling FROM answers WHERE id = ?"
            row = self._database.sql.execute(query, (question_id,)).fetchone()
        if row is None:
            raise KeyError(question_id)
        return _decode(row[0]) if row[0] else None

    def __setitem__(self, question_id: str, ruling: Ruling | None) -> None:
        with self._database.transaction():
            query = "INSERT OR REPLACE INTO answers VALUES (?, ?)"
            self._database.sql.execute(query, (question_id, ruling and json.encode(ruling)))
