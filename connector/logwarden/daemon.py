"""The daemon: one job reads and writes, another asks the LLM, and neither waits for the other."""

import logging
import signal
from collections.abc import Callable
from datetime import UTC, datetime
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler

from logwarden.cluster.mappings import nested
from logwarden.connection import Connection
from logwarden.errors import ClusterError, LogwardenError
from logwarden.llm.judge import Judge
from logwarden.normalize.clock import as_iso, now
from logwarden.outputs.publish import Write
from logwarden.pipeline import Pipeline
from logwarden.records import HOUR, Raw, stable_id
from logwarden.settings import Settings
from logwarden.sources.follow import Follower
from logwarden.sources.indices import by_arrival
from logwarden.text.display import counted

log = logging.getLogger(__name__)


class _StoppingError(Exception):
    pass


class Daemon:
    def __init__(self, settings: Settings, since: int) -> None:
        self._settings = settings
        self._connection = connection = Connection(settings)
        database = connection.open_state()
        self._pipeline = Pipeline(settings, database, with_llm=settings.ollama.enabled)
        self._judge = Judge(settings, database) if settings.ollama.enabled else None
        lookback = round(settings.daemon.lookback_hours * HOUR)
        self._followers = [
            Follower(search, database, since, lookback)
            for search in by_arrival(connection.cluster, settings)
        ]
        self._stopping = Event()

    def run_once(self) -> None:
        self._poll()
        if self._judge and self._judge.is_available():
            self._judge.work_within_budget()
            self._deliver()
        self._connection.output.refresh()

    def run_forever(self) -> None:
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: self._stopping.set())
        scheduler = BackgroundScheduler(timezone=UTC)
        self._schedule(scheduler, self._poll)
        if judge := self._judge:
            self._schedule(scheduler, lambda: judge.work(self._settings.ollama.budget_seconds))
        log.info("Following %s at %s.", self._settings.index, self._connection.cluster.url)
        scheduler.start()
        self._stopping.wait()
        if self._judge:
            self._judge.stop()
        scheduler.shutdown()
        log.info("Stopped.")

    def _schedule(self, scheduler: BackgroundScheduler, job: Callable[[], None]) -> None:
        last_error = ""

        def guarded() -> None:
            nonlocal last_error
            try:
                job()
                last_error = ""
            except LogwardenError as error:
                if str(error) != last_error:
                    log.error("%s Trying again at each poll.", error)
                last_error = str(error)
            except _StoppingError:
                pass

        scheduler.add_job(
            guarded,
            "interval",
            seconds=self._settings.daemon.poll_seconds,
            next_run_time=datetime.now(UTC),
            misfire_grace_time=None,
        )

    def _poll(self) -> None:
        for follower in self._followers:
            follower.poll(now(), self._process)
        self._deliver()

    def _process(self, records: list[Raw]) -> None:
        if self._stopping.is_set():
            raise _StoppingError
        self._pipeline.process(records)

    def _deliver(self) -> None:
        output, source = self._connection.output, self._settings.index
        rejected = self._pipeline.deliver(output)
        status = {
            "@timestamp": as_iso(now()),
            "logwarden.id": stable_id(source),
            "logwarden.source": source,
            "logwarden.events": self._pipeline.events,
            "logwarden.skipped": self._pipeline.normalizer.skips.count,
        }
        output.write([Write("status", stable_id(source), nested(status))])
        if rejected:
            raise ClusterError(
                f"The cluster rejected {counted(rejected, 'document')}; they are kept."
            )
