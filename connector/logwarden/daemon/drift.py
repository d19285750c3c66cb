"""Whether the logs, or the classifier's fit to them, have changed."""

from collections import Counter
from math import log
from statistics import mean

from logwarden.detect.classifier.scoring import DOUBTFUL, MALICIOUS, SUSPICIOUS, Classifier
from logwarden.pipeline import Batch
from logwarden.state.cases import CaseStore
from logwarden.state.database import Database
from logwarden.state.health import HealthStore, Period
from logwarden.state.labels import LabelStore
from logwarden.triage.decisions import needs_review

LEAST_EVENTS = 200
LEAST_LABELS = 10
LATEST = 100

LIMITS = {
    "score_shift": 0.25,  # the customary limit of the population stability index
    "new_template_share": 0.05,
    "llm_disagreement": 0.2,
    "analyst_errors": 0.2,
}


class DriftWatch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._scores: Counter[float] = Counter()
        self._new_templates = 0

    def observe(self, batch: Batch) -> None:
        self._scores.update([each.score for each in batch.assessments])
        firsts = zip(batch.events, batch.templates, strict=True)
        self._new_templates += len(
            {kind.id for event, kind in firsts if kind.first_seen == event.time}
        )

    def measure(self, classifier: Classifier) -> dict[str, float]:
        """Since the last call. A figure that too little stands behind is left out."""
        bands = [0, 0, 0, 0]
        for score, count in self._scores.items():
            bands[sum(score >= edge for edge in (DOUBTFUL, SUSPICIOUS, MALICIOUS))] += count
        period = Period(*bands)
        with self._database.transaction():
            usual = HealthStore(self._database).past_week()
            HealthStore(self._database).add(period)
            rulings = CaseStore(self._database).latest_rulings(LATEST)
            labels = [each for each in LabelStore(self._database).all() if each.by_analyst][
                -LATEST:
            ]
        figures: dict[str, float] = {}
        if events := sum(period):
            figures["flagged_share"] = (period.suspicious + period.malicious) / events
        if min(events, sum(usual)) >= LEAST_EVENTS:
            figures["score_shift"] = _stability_index(usual, period)
            figures["new_template_share"] = self._new_templates / events
        if len(rulings) >= LEAST_LABELS:
            figures["llm_disagreement"] = mean(
                needs_review(score, ruling) for ruling, score in rulings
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
    return sum((b - a) * log(b / a) for a, b in zip(old, new, strict=True))
