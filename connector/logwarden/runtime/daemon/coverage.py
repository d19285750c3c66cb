"""The daemon's coverage of the past week, which it keeps in the status index."""

from msgspec import convert, to_builtins

from logwarden.cluster.client import Cluster
from logwarden.core.clock import as_iso, now
from logwarden.core.protocols import Write
from logwarden.core.records import DAY, stable_id
from logwarden.detect.coverage import Coverage, coverage_of, in_order
from logwarden.detect.sources import Tallies
from logwarden.runtime.connection import Connection
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.coverage import CoverageStore

DAYS = 7

_IS_COVERAGE = {"term": {"logwarden.kind": {"value": "coverage"}}}


class CoverageReporter:
    def __init__(self, pipeline: Pipeline, connection: Connection, prefix: str) -> None:
        self._pipeline = pipeline
        self._connection = connection
        self._prefix = prefix
        self._written: tuple[int, list[Coverage]] | None = None

    def report(self) -> None:
        """Writes when a figure has changed, and once a day so that dashboards still find it."""
        today = now() // DAY
        rows = coverage_of(self._past_week(today), self._pipeline.policy.liveness)
        if (today, rows) == self._written:
            return
        writes = list(map(_write_of, rows))
        if all(self._connection.output.write(writes)):
            if not self._written or _names(self._written[1]) - _names(rows):
                self._delete_all_but([write.id for write in writes])
            self._written = today, rows

    def _past_week(self, today: int) -> Tallies:
        pipeline, week = self._pipeline, Tallies()
        with pipeline.database.transaction():
            store = CoverageStore(pipeline.database, Tallies)
            days = store.since(today - DAYS + 1)
            if pipeline.sources.by_source:
                days.setdefault(today, Tallies()).update(pipeline.sources)
                store.put(today, days[today])
                store.forget(before=min(days))
        pipeline.sources = Tallies()
        for day in days.values():
            week.update(day)
        return week

    def _delete_all_but(self, ids: list[str]) -> None:
        query = {"bool": {"filter": [_IS_COVERAGE], "must_not": [{"ids": {"values": ids}}]}}
        path = f"/{self._prefix}-status/_delete_by_query"
        self._connection.cluster.request(
            "POST", path, {"query": query}, conflicts="proceed", ignore_unavailable="true"
        )


def _names(rows: list[Coverage]) -> set[str]:
    return {row.source for row in rows}


def _write_of(row: Coverage) -> Write:
    id = stable_id("coverage", row.source)
    about = {"id": id, "kind": "coverage", "coverage": to_builtins(row)}
    return Write("status", id, {"@timestamp": as_iso(now()), "logwarden": about})


def read_coverage(cluster: Cluster, prefix: str) -> list[Coverage]:
    """As the daemon last wrote it. Without a daemon there is none."""
    hits = cluster.hits(f"{prefix}-status", {"size": 1000, "query": _IS_COVERAGE})
    return in_order(convert(hit["_source"]["logwarden"]["coverage"], Coverage) for hit in hits)
