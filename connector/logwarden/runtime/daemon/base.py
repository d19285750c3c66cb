"""What every daemon does: it follows sources, reloads its rules and reports its status."""

import logging
import signal
import time
from abc import abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock, Timeout

from logwarden.cluster.search import NoIndexError
from logwarden.core.clock import now
from logwarden.core.errors import ClusterError, LogwardenError, RuleError, StateError
from logwarden.core.records import Raw
from logwarden.core.settings import Settings
from logwarden.correlate.policy import Policy
from logwarden.detect.sigma.community import release_list
from logwarden.detect.sigma.rules import rule_files
from logwarden.inputs.indices import sources_in
from logwarden.parsers.normalizer import Normalizer
from logwarden.runtime.analysis import Batch, parse
from logwarden.runtime.connection import Connection
from logwarden.runtime.daemon.monitoring import heartbeats, rebuild_points, serving
from logwarden.runtime.daemon.source import Source

log = logging.getLogger(__name__)

CATCH_UP_DELIVERY_SECONDS = 10
STALL_POLLS = 12
RECENT_EVENTS = 100_000


class Reloader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._seen = self._versions()

    def newer_than(self, current: Policy) -> Policy | None:
        versions = self._versions()
        if versions == self._seen:
            return None
        self._seen = versions
        try:
            policy = Policy(self._settings)
            if set(policy.rule_set.problems) - set(current.rule_set.problems):
                raise RuleError("A rule that was edited or added cannot run.")
        except (LogwardenError, OSError) as error:
            log.error("The earlier rules and exceptions stay in force. %s", error)
            return None
        log.info("Reloaded the rules and exceptions.")
        return policy

    def _versions(self) -> dict[Path, int]:
        paths = [path for folder in self._settings.rules for path in rule_files(folder)]
        paths += filter(None, [self._settings.exceptions, release_list()])
        return {path: path.stat().st_mtime_ns for path in paths if path.exists()}


class _StoppingError(Exception):
    pass


class Daemon:
    _normalizer: Normalizer

    def __init__(
        self, settings: Settings, since: int, connection: Connection, resources: ExitStack
    ) -> None:
        """What it opens is closed with `resources`."""
        self._settings = settings
        self._connection = connection
        self._resources = resources
        self._database = database = resources.enter_context(connection.open_state())
        try:
            resources.enter_context(
                FileLock(f"{connection.state_path}.lock", timeout=0, mode=0o600)
            )
        except Timeout:
            raise StateError(f"Another daemon is using {connection.state_path}.") from None
        cluster = connection.cluster
        starts = rebuild_points(cluster, settings.index_prefix)
        since = self._first_needed(since)
        self.sources = [
            Source(
                pattern, min(since, starts.get(pattern, since)), cluster, database, self, settings
            )
            for pattern in sources_in(settings.index)
        ]
        self.figures: dict[str, float] = {}
        self._stopping = Event()
        self._recent: tuple[set[str], set[str]] = set(), set()
        self._delivered_at = self._reported_at = self._progressed_at = time.monotonic()

    def _first_needed(self, since: int) -> int:
        """Where a new cursor starts."""
        return since

    @abstractmethod
    def process(self, records: list[Raw]) -> None: ...

    @abstractmethod
    def _before_poll(self) -> None: ...

    @abstractmethod
    def _deliver(self) -> None:
        """Writes what is due, and a heartbeat."""

    def _parsed(self, records: list[Raw]) -> Batch:
        """A slice of time is read again when it has grown, so its earlier events are marked."""
        batch, refs = parse(records, self._normalizer), {ref for ref, _ in records}
        older, newer = self._recent
        batch.read_before = (refs & older) | (refs & newer)
        newer.update(refs)
        if len(newer) > RECENT_EVENTS:
            self._recent = newer, set()
        return batch

    def _read(self) -> None:
        for source in self.sources:
            source.poll()

    def _catch_up(self) -> None:
        self._deliver()

    def _start_beside(self, scheduler: BackgroundScheduler) -> None:
        """Starts what else it does, if anything."""

    def _finish(self) -> None:
        """What else a run does that ends, if anything."""

    def run_once(self) -> None:
        self._poll()
        self._finish()
        if failed := [each.pattern for each in self.sources if each.error and not each.is_absent]:
            raise ClusterError(f"Could not read all of {', '.join(failed)}.")

    def run_forever(self) -> None:
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: self._stopping.set())
        self._resources.enter_context(serving(self, self._settings.daemon))
        scheduler = BackgroundScheduler(timezone=UTC, executors={"default": ThreadPoolExecutor(1)})
        schedule(scheduler, self._poll, self._settings.daemon.poll_seconds, delay=0)
        log.info("Following %s at %s.", self._settings.index, self._connection.cluster.url)
        self._start_beside(scheduler)
        scheduler.start()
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
            if source.error and not source.is_absent and now() - source.whole_at > patience * 1000
        ]

    def between_pages(self) -> None:
        if self._stopping.is_set():
            raise _StoppingError
        if time.monotonic() - self._delivered_at > CATCH_UP_DELIVERY_SECONDS:
            self._delivered_at = time.monotonic()
            with suppress(ClusterError):  # the end of the poll tries again, and reports it
                self._catch_up()
                self._progressed_at = time.monotonic()

    def _poll(self) -> None:
        self._before_poll()
        self._read()
        if all(source.is_absent for source in self.sources):
            raise NoIndexError(f"No index matches {self._settings.index}.")
        self._delivered_at = time.monotonic()
        self._deliver()
        self._progressed_at = time.monotonic()

    def _report(self, **figures: float) -> None:
        elapsed, self._reported_at = time.monotonic() - self._reported_at, time.monotonic()
        events = sum(source.events for source in self.sources)
        self.figures = {
            "events": events,
            "events_per_second": round((events - self.figures.get("events", 0)) / elapsed, 1),
            "skipped": self._normalizer.skips.count,
            "oversized": self._normalizer.oversized,
            **figures,
        }
        self._connection.output.write(list(heartbeats(self.sources, self.figures)))


def schedule(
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
