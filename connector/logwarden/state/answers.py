"""The LLM's answers, shared by every scan and daemon that uses one state folder."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

from msgspec import json

from logwarden.records import stable_id
from logwarden.state.database import Database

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
