"""What the daemon does every few minutes: forgetting, learning, and recording its health."""

import logging

from logwarden.connection import Connection
from logwarden.daemon.drift import DriftWatch, exceeded
from logwarden.daemon.heartbeat import health_record
from logwarden.daemon.retention import delete_expired
from logwarden.learn.loop import LearningLoop
from logwarden.normalize.clock import now
from logwarden.pipeline import Pipeline
from logwarden.records import DAY
from logwarden.settings import Settings
from logwarden.state.database import stored_now
from logwarden.state.forgetting import forget_old
from logwarden.state.labels import LabelStore

log = logging.getLogger(__name__)

HOURS_AFTER_DRIFT = 1
"""The least time between retrainings, when drift calls for one ahead of the schedule."""


class Upkeep:
    def __init__(self, settings: Settings, connection: Connection, pipeline: Pipeline) -> None:
        self._settings = settings
        self._connection = connection
        self._pipeline = pipeline
        self._database = pipeline.database
        self._loop = LearningLoop(settings, connection, self._database)
        self._drifting: list[str] = []
        self.drift = DriftWatch(self._database)

    def run(self, figures: dict[str, float]) -> None:
        self._connection.teach(self._pipeline.judge)
        self._loop.gather()
        drift = self.drift.measure(self._pipeline.classifier)
        if (drifting := exceeded(drift)) and drifting != self._drifting:
            log.warning(
                "Drift: %s.", ", ".join(f"{name} is {drift[name]:.2f}" for name in drifting)
            )
        self._drifting = drifting
        if self._is_time_to_retrain():
            self._loop.retrain(self._pipeline.classifier.recent_values())
            self._pipeline.adopt_site_model()
        model = self._pipeline.site_model
        record = health_record(figures | {"site_model": model}, drift, drifting)
        self._connection.output.write([record])
        self._forget()

    def _is_time_to_retrain(self) -> bool:
        if not (hours := self._settings.daemon.retrain_hours):
            return False
        if self._drifting:
            hours = min(hours, HOURS_AFTER_DRIFT)
        with self._database.transaction():
            versions = LabelStore(self._database).versions()
        return not versions or stored_now() - versions[-1].trained >= hours * 3600

    def _forget(self) -> None:
        days = self._settings.daemon.retention_days
        windows = self._pipeline.policy.rule_set.correlations.values()
        self._pipeline.enforce_limits()
        forget_old(self._database, days, max(each.timespan for each in windows))
        before = now() - round(days * DAY)
        delete_expired(self._connection.cluster, self._settings.index_prefix, before)
