"""The daemon's counts of each source's events, a day at a time."""

from msgspec import msgpack

from logwarden.store.database import Database


class CoverageStore[Record]:
    def __init__(self, database: Database, record: type[Record]) -> None:
        self._sql = database.sql
        self._decode = msgpack.Decoder(record).decode

    def since(self, day: int) -> dict[int, Record]:
        rows = self._sql.execute("SELECT day, record FROM coverage WHERE day >= ?", (day,))
        return {day: self._decode(record) for day, record in rows}

    def put(self, day: int, record: Record) -> None:
        query = "INSERT OR REPLACE INTO coverage VALUES (?, ?)"
        self._sql.execute(query, (day, msgpack.encode(record)))

    def forget(self, before: int) -> None:
        self._sql.execute("DELETE FROM coverage WHERE day < ?", (before,))
