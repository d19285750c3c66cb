"""A date range in slices, each read and sifted by another process or machine."""

import logging
import multiprocessing
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from uuid import uuid4

from logwarden.cluster.search import Search
from logwarden.errors import LogwardenError, needing_extra
from logwarden.runtime import prepare_child_process
from logwarden.settings import Settings
from logwarden.sieve import Sieve
from logwarden.sources.ahead import Page, Pages
from logwarden.sources.indices import pages_of_range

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

    def __call__(self, start: int, end: int) -> list[Page]:
        if getattr(_own, "job", None) != self.id:
            _own.sieve, _own.job = Sieve(self.settings, self.site_trees), self.id
        sieve: Sieve = _own.sieve
        sieve.start_afresh()
        pages = []
        for page in pages_of_range(start, end, self.settings):
            events, rest = sieve.sift(page.events)
            pages.append(page._replace(events=events, rest=rest))
        return pages


def sifted_pages(job: Job, workers: Workers, search: Search, start: int, end: int) -> Pages:
    """In order of time, so that history is learnt in order and an interrupted job can resume."""
    with _executor(workers) as (executor, count):
        job = replace(job, settings=_sharing_the_rate(job.settings, count))
        size = min(SLICE_EVENTS, search.count(start, end) // (4 * count) + 1)
        waiting, skipped = search.slices(start, end, size), 0
        under_way: deque[Future[list[Page]]] = deque()
        while True:
            while len(under_way) <= count and (span := next(waiting, None)):
                under_way.append(executor.submit(job, span.start, span.end))
            if not under_way:
                return
            pages = under_way.popleft().result()
            yield from (
                it._replace(tally=it.tally._replace(skipped=skipped + it.tally.skipped))
                for it in pages
            )
            skipped += pages[-1].tally.skipped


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
    with needing_extra("dask", "--scheduler"):
        from distributed import Client, KilledWorker

    try:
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
