"""A date range, from cluster to cluster. An interrupted backfill goes on where it stopped."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from logwarden.connection import Connection
from logwarden.errors import ClusterError
from logwarden.normalize.clock import as_iso
from logwarden.notify.notifier import Notifier
from logwarden.outputs.publish import Output, Write
from logwarden.pipeline import Pipeline
from logwarden.settings import Settings
from logwarden.sources.indices import by_event_time, records_of
from logwarden.state.cursors import Cursor
from logwarden.state.database import Database
from logwarden.text.display import counted

log = logging.getLogger(__name__)

DELIVER_EVERY_SECONDS = 30


@dataclass(frozen=True)
class Range:
    start: int
    end: int
    name: str
    """As it was typed, so that `now-7d` resumes although it has moved."""


@dataclass(frozen=True)
class Summary:
    events: int
    skipped: int
    alerts: int
    incidents: int


def backfill(
    span: Range,
    settings: Settings,
    *,
    dry_run: bool = False,
    notify: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    connection = Connection(settings)
    search = by_event_time(connection.cluster, settings)
    if not search.count(span.start, span.end):
        log.warning("%s has no event with an @timestamp in that range.", settings.index)
    database = Database() if dry_run else connection.open_state()
    cursor = Cursor(database, f"backfill of {settings.index} {span.name}", span.start)
    start = max(span.start, cursor.position)
    if start > span.start:
        log.info("Resuming from %s.", as_iso(start))
    pipeline = Pipeline(settings, database)
    output = _Counting(None if dry_run else connection.output)
    notifier = Notifier(settings, database, since=span.start) if notify and not dry_run else None

    done, total, delivered_at = 0, search.count(start, span.end), time.monotonic()
    for hits in search.pages(start, span.end):
        with database.transaction():
            pipeline.process(records_of(hits))
            cursor.advance(hits[-1]["sort"][0])
        on_progress(done := done + len(hits), total)
        if time.monotonic() - delivered_at > DELIVER_EVERY_SECONDS:
            pipeline.read_until = cursor.position
            connection.learn_closures(database)
            pipeline.deliver(output)
            pipeline.enforce_limits()
            delivered_at = time.monotonic()
    cursor.delete()
    connection.teach(pipeline.judge)
    connection.learn_closures(database)
    pipeline.finish(span.end)
    if rejected := pipeline.deliver(output):
        documents = counted(rejected, "document")
        raise ClusterError(f"The cluster rejected {documents}. The next run sends them again.")
    connection.output.refresh()
    pipeline.check_models_fit()
    if notifier:
        notifier.send_all()
    skipped = pipeline.normalizer.skips.count
    return Summary(
        pipeline.events, skipped, len(output.ids["alerts"]), len(output.ids["incidents"])
    )


class _Counting:
    """Notes what passes to an output. Without one, it is the output of a dry run."""

    def __init__(self, output: Output | None) -> None:
        self._output = output
        self.ids: dict[str, set[str]] = defaultdict(set)

    def write(self, writes: list[Write]) -> list[bool]:
        for write in writes:
            if write.document:
                self.ids[write.kind].add(write.id)
            else:
                self.ids[write.kind].discard(write.id)
        return self._output.write(writes) if self._output else [True] * len(writes)
