"""The daemon's periodic work: measuring drift, retraining, and deleting expired data."""

import logging
import math
from collections import Counter
from statistics import mean

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import Search
from logwarden.core.clock import now
from logwarden.core.records import DAY, Document
from logwarden.core.settings import Settings
from logwarden.detect.classifier.scoring import DOUBTFUL, MALICIOUS, SUSPICIOUS, Classifier
from logwarden.detect.verdicts import needs_review
from logwarden.runtime.connection import Connection
from logwarden.runtime.daemon.monitoring import health_record
from logwarden.runtime.learning import LearningLoop
from logwarden.runtime.pipeline import Pipeline, Processed
from logwarden.store.database import Database, stored_now
from logwarden.store.learning import HealthStore, LabelStore, Period
from logwarden.store.llm import KindStore
from logwarden.store.retention import forget_old

log = logging.getLogger(__name__)

LEAST_EVENTS = 200
LEAST_LABELS = 10
LATEST = 100

LIMITS = {
    "score_shift": 0.25,  # the customary limit of the population stability index
    "new_template_share": 0.05,
    "llm_disagreement": 0.2,
    "analyst_errors": 0.2,
}

HOURS_AFTER_DRIFT = 1
"""The least time between retrainings, when drift calls for one ahead of the schedule."""


def delete_expired(cluster: Cluster, prefix: str, before: int) -> None:
    def delete(kind: str, query: Document) -> None:
        path = f"/{prefix}-{kind}/_delete_by_query"
        cluster.request("POST", path, {"query": query}, conflicts="proceed")

    still_open = {"term": {"logwarden.status": {"value": "open"}}}
    for hits in Search(cluster, f"{prefix}-incidents", "event.end", [still_open]).pages(0, before):
        of_these = {"terms": {"logwarden.incident_id": [hit["_id"] for hit in hits]}}
        delete("alerts", of_these)
        delete("incidents", of_these)
    for kind, field in (("templates", "event.end"), ("status", "@timestamp")):
        delete(kind, {"range": {field: {"lt": before, "format": "epoch_millis"}}})


class DriftWatch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._scores: Counter[float] = Counter()
        self._new_templates = 0

    def observe(self, batch: Processed) -> None:
        self._scores.update([each.score for each in batch.assessments])
        firsts = zip(batch.events, batch.templates, strict=True)
        self._new_templates += len(
            {kind.id for event, kind in firsts if kind.first_seen == event.time}
        )

    def measure(self, classifier: Classifier) -> dict[str, float]:
        """The drift figures since the last call, without those that rest on too few events."""
        bands = [0, 0, 0, 0]
        for score, count in self._scores.items():
            bands[sum(score >= edge for edge in (DOUBTFUL, SUSPICIOUS, MALICIOUS))] += count
        period = Period(*bands)
        with self._database.transaction():
            usual = HealthStore(self._database).past_week()
            HealthStore(self._database).add(period)
            llm_verdicts = KindStore(self._database).latest_llm_verdicts(LATEST)
            labels = [each for each in LabelStore(self._database).all() if each.by_analyst][
                -LATEST:
            ]
        figures: dict[str, float] = {}
        if events := sum(period):
            figures["flagged_share"] = (period.suspicious + period.malicious) / events
        if min(events, sum(usual)) >= LEAST_EVENTS:
            figures["score_shift"] = _stability_index(usual, period)
            figures["new_template_share"] = self._new_templates / events
        if len(llm_verdicts) >= LEAST_LABELS:
            figures["llm_disagreement"] = mean(
                needs_review(score, llm_verdict) for llm_verdict, score in llm_verdicts
            )
        if len(labels) >= LEAST_LABELS:
            figures["analyst_errors"] = mean(
                (classifier.assess_value(each.context, each.value).score >= SUSPICIOUS)
                != each.is_attack
                for each in labels
            )
        self._scores.clear()
        self._new_templates = 0
        return {name: round(value, 5) for name, value in figures.items()}


def exceeded(figures: dict[str, float]) -> list[str]:
    return [name for name, limit in LIMITS.items() if figures.get(name, 0) > limit]


def _stability_index(before: Period, after: Period) -> float:
    old, new = ([max(count / sum(each), 1e-4) for count in each] for each in (before, after))
    return sum((b - a) * math.log(b / a) for a, b in zip(old, new, strict=True))


class Maintenance:
    def __init__(self, settings: Settings, connection: Connection, pipeline: Pipeline) -> None:
        self._settings = settings
        self._connection = connection
        self._pipeline = pipeline
        self._database = pipeline.database
        self._loop = LearningLoop(settings, connection, self._database)
        self._drifting: list[str] = []
        self.drift = DriftWatch(self._database)

    def run(self, figures: dict[str, float]) -> None:
        self._connection.share_labels(self._pipeline.judge)
        self._loop.gather()
        drift = self.drift.measure(self._pipeline.analyzer.classifier)
        if (drifting := exceeded(drift)) and drifting != self._drifting:
            log.warning(
                "Drift: %s.", ", ".join(f"{name} is {drift[name]:.2f}" for name in drifting)
            )
        self._drifting = drifting
        if self._is_time_to_retrain():
            self._loop.retrain(self._pipeline.analyzer.classifier.recent_values())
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
        forget_old(self._database, days, max(each.reach for each in windows))
        before = now() - round(days * DAY)
        delete_expired(self._connection.cluster, self._settings.index_prefix, before)
