"""A date range, from cluster to cluster. An interrupted backfill goes on where it stopped."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from logwarden.cluster.search import vanished
from logwarden.core.clock import as_iso
from logwarden.core.display import counted
from logwarden.core.errors import ClusterError, UsageError
from logwarden.core.protocols import Output, Write
from logwarden.core.settings import Settings
from logwarden.detect.coverage import Coverage
from logwarden.inputs.indices import IndexInput, by_event_time, unread_by_time
from logwarden.runtime.analysis import parse_all
from logwarden.runtime.connection import Connection
from logwarden.runtime.notifier import Notifier
from logwarden.runtime.pipeline import Pipeline
from logwarden.runtime.reader import read_ahead
from logwarden.runtime.workers import Job, Workers, analyzed_by_workers
from logwarden.store.cursors import Cursor
from logwarden.store.database import Database
from logwarden.store.learning import LabelStore

log = logging.getLogger(__name__)

DELIVER_EVERY_SECONDS = 30
READ_AHEAD_EVENTS = 5000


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
    failed: int
    alerts: int
    incidents: int
    unread: list[str]
    """What could not be read, and why."""
    coverage: list[Coverage]


def backfill(
    span: Range,
    settings: Settings,
    *,
    dry_run: bool = False,
    notify: bool = False,
    workers: Workers | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    connection = Connection(settings)
    unread = unread_by_time(connection.cluster, settings.index, span.start)
    search = by_event_time(connection.cluster, settings.index)
    if not search.count(span.start, span.end):
        log.warning("%s has no event with an @timestamp in that range.", settings.index)
    with Database() if dry_run else connection.open_state() as database:
        start, end = span.start, span.end
        if not dry_run and (wider := connection.widened(start, end, database)) != (start, end):
            start, end = wider
            log.info("Reading %s to %s, to keep earlier alerts whole.", *map(as_iso, wider))
        cursor = Cursor(database, f"backfill of {settings.index} {span.name}", start)
        if cursor.position > max(start, cursor.since):
            log.info("Resuming from %s.", as_iso(start := cursor.position))
        total = search.count(start, end)
        labels = LabelStore(database)
        site_trees = labels.trees(labels.in_force())
        source = IndexInput(settings, start, end)
        if workers:
            batches = analyzed_by_workers(Job(settings, site_trees), workers, search, start, end)
        elif total > READ_AHEAD_EVENTS:
            batches = read_ahead(source, settings, site_trees)
        else:
            batches = parse_all(source, settings)
        pipeline = Pipeline(settings, database)
        output = _Counting(None if dry_run else connection.output)
        notifier = None
        if notify and not dry_run:
            notifier = Notifier(settings, database, pipeline.dead_letters, since=span.start)
            notifier.recall(connection.incidents_since(span.start))

        done, skipped, delivered_at = 0, 0, time.monotonic()
        with closing(batches):  # which stops the other processes
            for batch in batches:
                if batch.matches and batch.matches.policy != pipeline.policy.fingerprint:
                    raise UsageError(
                        "A worker's rules, exceptions or models differ from this machine's."
                    )
                with database.transaction():
                    pipeline.detect(batch)
                    cursor.advance(max(cursor.position, batch.position))
                done, skipped = done + batch.records, batch.counts.skipped
                unread += batch.counts.unread
                on_progress(done, total)
                if time.monotonic() - delivered_at > DELIVER_EVERY_SECONDS:
                    pipeline.read_until = cursor.position
                    connection.learn_closures(database)
                    pipeline.deliver(output)
                    pipeline.enforce_limits()
                    delivered_at = time.monotonic()
        cursor.delete()
        unread += search.gaps or ()
        if done < total and not unread:
            unread.append(vanished(settings.index, total - done))
        connection.share_labels(pipeline.judge)
        connection.learn_closures(database)
        pipeline.finish(end)
        if rejected := pipeline.deliver(output):
            documents = counted(rejected, "document")
            raise ClusterError(f"The cluster rejected {documents}. The next run sends them again.")
        connection.output.refresh()
        pipeline.check_models_fit()
        if notifier:
            notifier.send_all()
            pipeline.deliver(output)  # which records what was sent
    found = len(output.ids["alerts"]), len(output.ids["incidents"])
    failed = pipeline.dead_letters.failed
    unread = list(dict.fromkeys(unread))
    return Summary(pipeline.events, skipped, failed, *found, unread, pipeline.coverage())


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
