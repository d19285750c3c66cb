"""A date range in slices, each read and analyzed by another process or machine."""

import logging
import multiprocessing
import threading
from collections import deque
from collections.abc import Generator, Hashable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from uuid import uuid4

lazy from distributed import Client, KilledWorker

from logwarden.cluster.search import Search
from logwarden.core.errors import LogwardenError, needing_extra
from logwarden.core.process import prepare_child_process
from logwarden.core.settings import Settings
from logwarden.detect.behaviour import FirstSeen
from logwarden.inputs.indices import IndexInput
from logwarden.runtime.analysis import Analyzer, Batch, parse_all
from logwarden.runtime.prefilter import prefilter

SLICE_EVENTS = 50_000
"""At most, unless one millisecond holds more. A slice's results are held in memory."""

_own = threading.local()  # a Dask worker runs several tasks at once, in threads


@dataclass(frozen=True)
class Workers:
    count: int | None
    """With a scheduler, by default as many as it has threads."""
    scheduler: str | None


@dataclass(frozen=True)
class Job:
    settings: Settings
    site_trees: str | None
    id: str = field(default_factory=lambda: uuid4().hex)

    def __call__(self, start: int, end: int) -> list[Batch]:
        if getattr(_own, "job", None) != self.id:
            _own.analyzer, _own.job = Analyzer(self.settings, self.site_trees), self.id
        batches, sent = (
            parse_all(IndexInput(self.settings, start, end), self.settings),
            FirstSeen[Hashable](),
        )
        return [prefilter(batch, _own.analyzer, sent) for batch in batches]


def analyzed_by_workers(
    job: Job, workers: Workers, search: Search, start: int, end: int
) -> Generator[Batch]:
    """Yields the workers' batches in time order, which history and resuming depend on."""
    with _executor(workers) as (executor, count):
        job = replace(job, settings=_sharing_the_rate(job.settings, count))
        size = min(SLICE_EVENTS, search.count(start, end) // (4 * count) + 1)
        waiting, skipped = search.slices(start, end, size), 0
        under_way: deque[Future[list[Batch]]] = deque()
        while True:
            while len(under_way) <= count and (span := next(waiting, None)):
                under_way.append(executor.submit(job, span.start, span.end))
            if not under_way:
                return
            skipped_before = skipped
            for batch in under_way.popleft().result():
                skipped = skipped_before + batch.counts.skipped
                batch.counts = batch.counts._replace(skipped=skipped)
                yield batch


def _sharing_the_rate(settings: Settings, workers: int) -> Settings:
    access = settings.elasticsearch
    if rate := access.max_events_per_second:
        access = access.model_copy(update={"max_events_per_second": rate / workers})
    return settings.model_copy(update={"elasticsearch": access})


@contextmanager
def _executor(workers: Workers) -> Iterator[tuple[Executor, int]]:
    try:
        with (_of_dask if workers.scheduler else _of_processes)(workers) as made:
            yield made
    except BrokenExecutor as error:
        raise LogwardenError("A worker has died. Run the same command to resume.") from error


@contextmanager
def _of_processes(workers: Workers) -> Iterator[tuple[Executor, int]]:
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers.count, context, initializer=prepare_child_process)
    try:
        yield pool, workers.count or 1
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _of_dask(workers: Workers) -> Iterator[tuple[Executor, int]]:
    try:
        with needing_extra("dask", "--scheduler"):
            client = Client(workers.scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LogwardenError(
            f"No Dask scheduler answers at {workers.scheduler}: {error}"
        ) from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            logging.getLogger(__name__).warning("The scheduler has no worker yet. Waiting for one.")
        try:
            yield client.get_executor(pure=False), workers.count or threads or 1
        except KilledWorker as error:
            raise BrokenExecutor from error
