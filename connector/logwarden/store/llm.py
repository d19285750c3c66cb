"""The LLM's queue of event kinds with their verdicts, and the cache of its answers."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from msgspec import json

from logwarden.core.records import Context, LlmVerdict, stable_id
from logwarden.store.database import Database

_decode = json.Decoder(LlmVerdict).decode


MAX_COMPARED = 20_000
_MAX_SIBLINGS = 100


class Urgency(IntEnum):
    DECISIVE = 0
    """LightGBM is in doubt, so the verdict decides whether there is an alert."""
    ROUTINE = 1
    SETTLED = 2
    """The evidence is too strong to be cleared."""


class EventKind(NamedTuple):
    """One kind of event, with the sample that the LLM is shown."""

    id: str
    priority: float
    template_id: str
    signature: str
    shape_id: str
    sample: bytes
    activity: Context


_COLUMNS = ", ".join(EventKind._fields)


class KindStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def shape_and_state(self, kind_id: str) -> tuple[str, bool] | None:
        """The shape of its sample, and whether it is waiting."""
        query = "SELECT shape_id, judge IS NULL FROM kinds WHERE id = ?"
        return next(self._sql.execute(query, (kind_id,)), None)

    def open(self, kind: EventKind, urgency: Urgency) -> None:
        siblings = f"SELECT 1 FROM kinds WHERE template_id = ? LIMIT {_MAX_SIBLINGS}"
        self._sql.execute(
            f"""INSERT INTO kinds ({_COLUMNS}, urgency, siblings)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, (SELECT count(*) FROM ({siblings})))""",
            (*kind, urgency, kind.template_id),
        )

    def llm_verdict(self, kind_id: str | None) -> LlmVerdict | None:
        query = "SELECT verdict FROM kinds WHERE id = ? AND verdict IS NOT NULL"
        return next(
            (_decode(llm_verdict) for (llm_verdict,) in self._sql.execute(query, (kind_id,))), None
        )

    def latest_llm_verdicts(self, limit: int) -> list[tuple[LlmVerdict, float]]:
        """Each with the classifier's score for its sample."""
        query = """SELECT verdict, priority FROM kinds WHERE verdict IS NOT NULL
                   ORDER BY rowid DESC LIMIT ?"""
        return [
            (_decode(llm_verdict), score)
            for llm_verdict, score in self._sql.execute(query, (limit,))
        ]

    def judged_samples(self) -> Iterator[tuple[LlmVerdict, str]]:
        """Each verdict with the traces of the very event that was judged, while that is kept."""
        rows = self._sql.execute(
            """SELECT verdict, traces FROM kinds JOIN findings ON kind_id = id
               WHERE verdict IS NOT NULL AND text = json_extract(CAST(sample AS TEXT), '$.text')
               GROUP BY id ORDER BY kinds.rowid DESC LIMIT 1000"""
        )
        return ((_decode(llm_verdict), traces) for llm_verdict, traces in rows)

    def hostile(self) -> set[str]:
        return {each for (each,) in self._sql.execute("SELECT id FROM kinds WHERE is_hostile")}

    def margins(self, judge: str, activity: Context, below: float) -> tuple[list[float], int]:
        """The margins of the latest kinds that score below, and how many others there are."""
        query = f"""SELECT priority < ?, iif(judge = ?, margin, NULL) FROM kinds WHERE activity = ?
                    ORDER BY rowid DESC LIMIT {MAX_COMPARED}"""
        rows = self._sql.execute(query, (below, judge, activity)).fetchall()
        margins = [margin for is_below, margin in rows if is_below and margin is not None]
        return margins, sum(not is_below for is_below, _ in rows)

    def next_batch(self, limit: int, staying_with: Context) -> list[EventKind]:
        """The most urgent kinds of one activity.

        A kind that keeps failing goes to the back, so that it cannot block the queue. Templates
        take turns, so that one program's many spellings cannot either.
        """
        query = f"""SELECT {_COLUMNS} FROM kinds
                    WHERE judge IS NULL AND (failures / 2, urgency, activity) = (
                        SELECT failures / 2, urgency, activity FROM kinds WHERE judge IS NULL
                        ORDER BY 1, 2, activity != ?, activity = 'text', activity LIMIT 1)
                    ORDER BY priority DESC, siblings, rowid LIMIT ?"""
        return list(map(EventKind._make, self._sql.execute(query, (staying_with, limit))))

    def next_to_explain(self, below: float) -> EventKind | None:
        """One that is an alert only because of its verdict, the surest first."""
        query = f"""SELECT {_COLUMNS} FROM kinds
                    WHERE is_hostile AND NOT is_explained AND priority < ?
                    AND EXISTS (SELECT 1 FROM findings WHERE kind_id = kinds.id)
                    ORDER BY margin DESC LIMIT 1"""
        return next(map(EventKind._make, self._sql.execute(query, (below,))), None)

    def waiting(self) -> int:
        return int(
            self._sql.execute("SELECT count(*) FROM kinds WHERE judge IS NULL").fetchone()[0]
        )

    def count_failure(self, kind_id: str) -> None:
        self._sql.execute("UPDATE kinds SET failures = failures + 1 WHERE id = ?", (kind_id,))

    def close(self, kind_id: str, judge: str, margin: float | None) -> None:
        query = "UPDATE kinds SET judge = ?, margin = ? WHERE id = ?"
        self._sql.execute(query, (judge, margin, kind_id))

    def put_llm_verdict(
        self, kind_id: str, llm_verdict: LlmVerdict | None, is_explained: bool = False
    ) -> None:
        is_hostile = llm_verdict is not None and llm_verdict.raises
        query = "UPDATE kinds SET verdict = ?, is_hostile = ?, is_explained = ? WHERE id = ?"
        self._sql.execute(
            query, (llm_verdict and json.encode(llm_verdict), is_hostile, is_explained, kind_id)
        )

    def reopen_others(self, judge: str) -> None:
        """Another judge's verdicts stand until this one has seen their kinds."""
        self._sql.execute("UPDATE kinds SET judge = NULL WHERE judge != ?", (judge,))


MAX_ANSWERS = 200_000


class Answers:
    """The file is open only for a moment at a time, which is nothing beside asking a model."""

    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / "answers.db"
        self._lock = Lock()

    def remembered[T](self, question: object, kind: type[T], ask: Callable[[], T]) -> T:
        key = stable_id(question)
        with self._lock, Database(self._path) as database, database.transaction():
            row = database.sql.execute("SELECT answer FROM answers WHERE id = ?", (key,)).fetchone()
        if row:
            return json.decode(row[0], type=kind)
        answer = ask()
        with self._lock, Database(self._path) as database, database.transaction():
            run, values = database.sql.execute, (key, json.encode(answer))
            newest = run("INSERT OR REPLACE INTO answers VALUES (?, ?)", values).lastrowid or 0
            run("DELETE FROM answers WHERE rowid <= ?", (newest - MAX_ANSWERS,))
        return answer
