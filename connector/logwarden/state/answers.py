"""The LLM's answers, shared by every scan and daemon that uses one state folder."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from msgspec import json

from logwarden.records import Ruling, stable_id
from logwarden.state.database import Database

T = TypeVar("T")

MAX_ANSWERS = 200_000


class Answers:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / "answers.db"

    @cached_property
    def _database(self) -> Database:
        return Database(self._path)

    def get(self, question: object, kind: type[T]) -> T | None:
        with self._database.transaction():
            query = "SELECT answer FROM answers WHERE id = ?"
            row = self._database.sql.execute(query, (stable_id(question),)).fetchone()
        return json.decode(row[0], type=kind) if row else None

    def put(self, question: object, answer: object) -> None:
        with self._database.transaction():
            run = self._database.sql.execute
            row = (stable_id(question), json.encode(answer))
            newest = run("INSERT OR REPLACE INTO answers VALUES (?, ?)", row).lastrowid or 0
            run("DELETE FROM answers WHERE rowid <= ?", (newest - MAX_ANSWERS,))

    def ruling(self, question: object, ask: Callable[[], Ruling | None]) -> Ruling | None:
        """An unusable answer is remembered too, as an empty list."""
        known = self.get(question, list[Ruling])
        if known is None:
            known = [ruling] if (ruling := ask()) else []
            self.put(question, known)
        return next(iter(known), None)
