"""The daemon. Reading and upkeep take turns on a schedule; the LLM works beside them."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Event, Thread

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock, Timeout

from logwarden.cluster.search import NoIndexError
from logwarden.connection import Connection
from logwarden.daemon.endpoint import serving
from logwarden.daemon.heartbeat import heartbeats, lag_seconds, rebuild_points
from logwarden.daemon.reloading import Reloader
from logwarden.daemon.source import Source
from logwarden.daemon.upkeep import Upkeep
from logwarden.errors import ClusterError, LogwardenError, StateError
from logwarden.normalize.clock import now
from logwarden.notify.notifier import Notifier
from logwarden.pipeline import Pipeline
from logwarden.records import Raw
from logwarden.settings import Settings
from logwarden.sources.indices import sources_in
from logwarden.state.outbox import Outbox
from logwarden.text.display import counted

log = logging.getLogger(__name__)

UPKEEP_SECONDS = 600
CATCH_UP_DELIVERY_SECONDS = 10
STALL_POLLS = 12


class _StoppingError(Exception):
    pass


class Daemon(ExitStack):
    def __init__(self, settings: Settings, since: int) -> None:
        super().__init__()
        self._settings = settings
        self._connection = connection = Connection(settings)
        self._database = database = connection.open_state()
        try:
            self.enter_context(FileLock(f"{connection.state_path}.lock", timeout=0, mode=0o600))
        except Timeout:
            raise StateError(f"Another daemon is using {connection.state_path}.") from None
        self._pipeline = Pipeline(settings, database, awaits_llm=True)
        self._reloader = Reloader(self._pipeline, settings)
        self._upkeep = Upkeep(settings, connection, self._pipeline)
        self._judge = self._pipeline.judge
        connection.teach(self._judge)
        cluster = connection.cluster
        starts = rebuild_points(cluster, settings.index_prefix)
        self.sources = [
            Source(
                pattern, min(since, starts.get(pattern, since)), cluster, database, self, settings
            )
            for pattern in sources_in(settings.index)
        ]
        self._notifier = Notifier(settings, database, min(each.since for each in self.sources))
        self.figures: dict[str, float] = {}
        self._stopping = Event()
        self._delivered_at = self._progressed_at = time.monotonic()

    def run_once(self) -> None:
        self._poll()
        if self._judge and self._judge.is_available():
            self._judge.work_within_budget()
            self._deliver()
        self._keep_up()
        self._connection.output.refresh()
        self._notifier.send_all()
        if failed := [each.pattern for each in self.sources if each.error and not each.is_absent]:
            raise ClusterError(f"Could not read {', '.join(failed)}.")

    def run_forever(self) -> None:
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: self._stopping.set())
        self.enter_context(serving(self, self._settings.daemon))
        scheduler = BackgroundScheduler(timezone=UTC, executors={"default": ThreadPoolExecutor(1)})
        poll_seconds = self._settings.daemon.poll_seconds
        _schedule(scheduler, self._poll, poll_seconds, delay=0)
        _schedule(scheduler, self._keep_up, UPKEEP_SECONDS, delay=UPKEEP_SECONDS)
        log.info("Following %s at %s.", self._settings.index, self._connection.cluster.url)
        scheduler.start()
        # Not jobs of the scheduler, which would wait for a hanging server before it stops.
        beside = [partial(self._notifier.serve, channel) for channel in self._notifier.channels]
        if self._judge:
            beside.append(partial(self._judge.serve))
        for serve in beside:
            Thread(target=serve, args=(self._stopping, poll_seconds), daemon=True).start()
        self._stopping.wait()
        scheduler.shutdown()
        log.info("Stopped.")

    def faults(self) -> list[str]:
        """Why the daemon is not healthy. Being behind is no fault while it is catching up."""
        patience = STALL_POLLS * self._settings.daemon.poll_seconds
        stalled = time.monotonic() - self._progressed_at
        if stalled > patience:
            return [f"No progress for {stalled:.0f} s."]
        return [
            f"{source.pattern}: {source.error}"
            for source in self.sources
            if source.error and not source.is_absent and now() - source.position > patience * 1000
        ]

    def process(self, records: list[Raw]) -> None:
        self._upkeep.drift.observe(self._pipeline.process(records))

    def between_pages(self) -> None:
        if self._stopping.is_set():
            raise _StoppingError
        if time.monotonic() - self._delivered_at > CATCH_UP_DELIVERY_SECONDS:
            with suppress(ClusterError):  # the end of the poll tries again, and reports it
                self._deliver()
            self._pipeline.enforce_limits()

    def _poll(self) -> None:
        self._reloader.check()
        self._pipeline.adopt_site_model()
        for source in self.sources:
            source.poll()
        if all(source.is_absent for source in self.sources):
            raise NoIndexError(f"No index matches {self._settings.index}.")
        self._deliver()

    def _deliver(self) -> None:
        output = self._connection.output
        elapsed, self._delivered_at = time.monotonic() - self._delivered_at, time.monotonic()
        positions = (source.position for source in self.sources if not source.is_absent)
        self._pipeline.read_until = min(positions, default=0)
        self._connection.learn_closures(self._database)
        rejected = self._pipeline.deliver(output)
        self._notifier.queue()
        self.figures = self._measure(elapsed)
        output.write(list(heartbeats(self.sources, self.figures)))
        if rejected:
            raise ClusterError(
                f"The cluster rejected {counted(rejected, 'document')}. They are kept."
            )
        self._progressed_at = time.monotonic()

    def _measure(self, elapsed: float) -> dict[str, float]:
        events = sum(source.events for source in self.sources)
        normalizer = self._pipeline.normalizer
        with self._database.transaction():
            unsent = Outbox(self._database).size()
        return {
            "events": events,
            "events_per_second": round((events - self.figures.get("events", 0)) / elapsed, 1),
            "skipped": normalizer.skips.count,
            "oversized": normalizer.oversized,
            "unsent": unsent,
            "unsent_notifications": self._notifier.owed(),
            "llm_queue": self._judge.waiting() if self._judge else 0,
            "llm_calls": self._judge.calls if self._judge else 0,
        }

    def _keep_up(self) -> None:
        positions = [source.position for source in self.sources if not source.is_absent]
        self._upkeep.run(self.figures | {"lag_seconds": lag_seconds(min(positions, default=now()))})


def _schedule(
    scheduler: BackgroundScheduler, job: Callable[[], None], seconds: float, delay: float
) -> None:
    """A failure is logged once, however long it lasts, and the job runs again as usual."""
    last_error = ""

    def guarded() -> None:
        nonlocal last_error
        try:
            job()
            last_error = ""
        except LogwardenError as error:
            if str(error) != last_error:
                log.error("%s The daemon keeps trying.", error)
            last_error = str(error)
        except _StoppingError:
            pass

    first_run = datetime.now(UTC) + timedelta(seconds=delay)
    scheduler.add_job(
        guarded, "interval", seconds=seconds, next_run_time=first_run, misfire_grace_time=None
    )
