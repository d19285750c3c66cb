"""The daemon that alerts. Reading and maintenance take turns; the LLM works beside them."""

import logging
from contextlib import ExitStack
from functools import partial
from threading import Thread

from apscheduler.schedulers.background import BackgroundScheduler

from logwarden.core.clock import now
from logwarden.core.display import counted
from logwarden.core.errors import ClusterError
from logwarden.core.records import DAY, Raw
from logwarden.core.settings import Settings
from logwarden.runtime.connection import Connection
from logwarden.runtime.daemon.base import Daemon, Reloader, schedule
from logwarden.runtime.daemon.coverage import CoverageReporter
from logwarden.runtime.daemon.forwarder import ForwardQueue
from logwarden.runtime.daemon.maintenance import Maintenance
from logwarden.runtime.daemon.monitoring import lag_seconds
from logwarden.runtime.notifier import Notifier
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.outbox import Outbox

log = logging.getLogger(__name__)

MAINTENANCE_SECONDS = 600


class Lead(Daemon):
    def __init__(self, settings: Settings, since: int, resources: ExitStack) -> None:
        super().__init__(settings, since, connection := Connection(settings), resources)
        self._pipeline = Pipeline(settings, self._database, awaits_llm=True)
        self._normalizer, self._judge = self._pipeline.normalizer, self._pipeline.judge
        self._reloader = Reloader(settings)
        self._maintenance = Maintenance(settings, connection, self._pipeline)
        self._forwarded = ForwardQueue(connection.cluster, settings.index_prefix)
        self._coverage = CoverageReporter(self._pipeline, connection, settings.index_prefix)
        self._policies_seen: set[str] = set()
        since = min(source.since for source in self.sources)
        self._notifier = Notifier(settings, self._database, self._pipeline.dead_letters, since)
        self._notifier.recall(
            connection.incidents_since(max(0, self._position(default=since) - 2 * DAY))
        )
        connection.share_labels(self._judge)

    def _first_needed(self, since: int) -> int:
        return self._connection.widened(since, max(since, now()) + DAY, self._database)[0]

    def process(self, records: list[Raw]) -> None:
        self._maintenance.drift.observe(self._pipeline.detect(self._parsed(records)))

    def _before_poll(self) -> None:
        if policy := self._reloader.newer_than(self._pipeline.policy):
            self._pipeline.correlate()  # what the earlier rules found is theirs to finish
            self._pipeline.analyzer.policy = policy
        self._pipeline.adopt_site_model()

    def _read(self) -> None:
        super()._read()
        for batch in self._forwarded.take():
            policy = batch.matches.policy if batch.matches else ""
            if policy not in ("", self._pipeline.policy.fingerprint, *self._policies_seen):
                self._policies_seen.add(policy)
                log.warning("A forwarder's rules, exceptions or models differ from this daemon's.")
            self._pipeline.detect(batch)
            self.between_pages()

    def _deliver(self) -> None:
        self._pipeline.read_until = self._position(default=0)
        self._connection.learn_closures(self._database)
        rejected = self._pipeline.deliver(self._connection.output)
        self._notifier.queue()
        with self._database.transaction():
            unsent = Outbox(self._database).size()
        self._report(
            failed=self._pipeline.dead_letters.size(),
            unsent=unsent,
            unsent_notifications=self._notifier.owed(),
            llm_queue=self._judge.waiting() if self._judge else 0,
            llm_calls=self._judge.calls if self._judge else 0,
        )
        self._coverage.report()
        if rejected:
            documents = counted(rejected, "document")
            raise ClusterError(f"The cluster rejected {documents}. They are kept.")

    def _catch_up(self) -> None:
        try:
            self._deliver()
        finally:
            self._pipeline.enforce_limits()

    def _start_beside(self, scheduler: BackgroundScheduler) -> None:
        schedule(scheduler, self._maintain, MAINTENANCE_SECONDS, delay=MAINTENANCE_SECONDS)
        # Not jobs of the scheduler, which would wait for a hanging server before it stops.
        beside = [partial(self._notifier.serve, channel) for channel in self._notifier.channels]
        if self._judge:
            beside.append(partial(self._judge.serve))
        for serve in beside:
            arguments = self._stopping, self._settings.daemon.poll_seconds
            Thread(target=serve, args=arguments, daemon=True).start()

    def _finish(self) -> None:
        if self._judge and self._judge.is_available():
            self._judge.work_within_budget()
            self._deliver()
        self._maintain()
        try:
            self._notifier.send_all()
        finally:
            self._pipeline.deliver(self._connection.output)  # which records what was sent
            self._connection.output.refresh()

    def _maintain(self) -> None:
        self._maintenance.run(
            self.figures | {"lag_seconds": lag_seconds(self._position(default=now()))}
        )

    def _position(self, default: int) -> int:
        return min((it.position for it in self.sources if not it.is_absent), default=default)
