"""What can be evaluated. A trained model is a scorer as it stands; these are the product's own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np

from logwarden.detect.classifier.model import SHIPPED
from logwarden.detect.classifier.scoring import SUSPICIOUS, Classifier
from logwarden.learn.labelled import Example
from logwarden.models.base import Item, Scores, edges_of, worst_of_each
from logwarden.models.graph import IN_REACH
from logwarden.outputs.verdicts import final_verdict
from logwarden.pipeline import Pipeline
from logwarden.records import Event
from logwarden.settings import Settings
from logwarden.sources.files import BATCH_RECORDS
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore

BELOW_THRESHOLD = SUSPICIOUS - 1e-4
RARITY = "rarity"


class Scorer(Protocol):
    threshold: float

    @property
    def needs(self) -> str: ...

    def scores(self, items: Sequence[Example]) -> Scores: ...


class EventScorer(ABC):
    threshold = SUSPICIOUS

    @property
    def needs(self) -> str:
        return "events"

    @abstractmethod
    def score_events(self, events: Sequence[Event]) -> Scores: ...

    def scores(self, items: Sequence[Item]) -> Scores:
        return worst_of_each(items, self.score_events)


class ClassifierScorer(EventScorer):
    def __init__(self, folder: Path = SHIPPED) -> None:
        self._classifier = Classifier(folder)

    def score_events(self, events: Sequence[Event]) -> Scores:
        return np.array([self._classifier.assess(event).score for event in events])


class RarityScorer:
    """The links as they hold without a model."""

    threshold, needs = SUSPICIOUS, "pairs of alerts"

    def scores(self, items: Sequence[Item]) -> Scores:
        edges = edges_of(items)
        return np.array([graph.edges[0, at + 1, IN_REACH].max() for graph, at in edges], float)


class PipelineScorer:
    """Rules count across events, so it always scans the whole file, as `scan` would."""

    threshold, needs = SUSPICIOUS, "events"

    def __init__(self, settings: Settings, rows: Sequence[Example]) -> None:
        self._settings = settings
        self._records = dict(record for row in rows for record in row.records)

    def scores(self, items: Sequence[Example]) -> Scores:
        with Database() as database:
            pipeline, first_scores = Pipeline(self._settings, database), dict[str, float]()
            records = iter(
                (self._records | dict(each for item in items for each in item.records)).items()
            )
            while raw := list(islice(records, BATCH_RECORDS)):
                events, _, assessments = pipeline.process(raw)
                pairs = zip(events, assessments, strict=True)
                first_scores |= {event.ref: assessment.score for event, assessment in pairs}
            pipeline.check_models_fit()
            pipeline.finish()
            pipeline.settle()

            def score(ref: str) -> float:
                verdict = final_verdict(ref, first_scores[ref], database, pipeline.policy.alerting)
                return (
                    min(verdict.score, BELOW_THRESHOLD)
                    if verdict.label == "benign"
                    else verdict.score
                )

            with database.transaction():
                FindingStore(database).index_by_event()
                return np.array([max(score(event.ref) for event in item.events) for item in items])
