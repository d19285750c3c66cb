"""Stored templates, as plain rows."""

from collections.abc import Iterable

from msgspec.structs import astuple

from logwarden.records import MAX_TEMPLATES, Template
from logwarden.state.database import Database


class TemplateStore:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def get(self, template_id: str) -> Template | None:
        rows = self._sql.execute("SELECT * FROM templates WHERE id = ?", (template_id,))
        return next((Template(*row) for row in rows), None)

    def all(self) -> list[Template]:
        query = "SELECT * FROM templates ORDER BY rowid DESC LIMIT ?"
        return [Template(*row) for row in self._sql.execute(query, (MAX_TEMPLATES,))][::-1]

    def put(self, templates: Iterable[Template]) -> None:
        self._sql.executemany(
            """INSERT INTO templates VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
               text = excluded.text,
               first_seen = min(first_seen, excluded.first_seen),
               last_seen = max(last_seen, excluded.last_seen)""",
            map(astuple, templates),
        )
