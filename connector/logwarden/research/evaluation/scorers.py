"""Scorers for the product's own detectors and for an Ollama model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import batched
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Protocol

import numpy as np

from logwarden.core.records import Context, Document, Event, LlmVerdict
from logwarden.core.settings import TEMPLATES, OllamaSettings, PromptExample, Settings
from logwarden.detect.classifier.model import SHIPPED
from logwarden.detect.classifier.scoring import SUSPICIOUS, Assessment, Classifier
from logwarden.detect.findings import excerpt
from logwarden.inputs.files import BATCH_RECORDS
from logwarden.llm.calibration import UNCALIBRATED, Thresholds, calibrate
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.model import ChatModel
from logwarden.llm.samples import Sample, sample_of
from logwarden.llm.selection import Models
from logwarden.llm.voters import SiteLimits, Vote, llm_verdict_of
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.base import IN_REACH, Item, Scores, edges_of, max_score_per_item
from logwarden.runtime.pipeline import Pipeline
from logwarden.runtime.scan import final_verdict
from logwarden.store.database import Database
from logwarden.store.findings import FindingStore

BELOW_THRESHOLD = SUSPICIOUS - 1e-4
RARITY = "rarity"
MAX_EXAMPLES_PER_CLASS = 250
MAX_REWORDED = 30


class Scorer(Protocol):
    threshold: float

    @property
    def needs(self) -> str: ...

    def scores(self, items: Sequence[LabelledItem]) -> Scores: ...


class EventScorer(ABC):
    threshold = SUSPICIOUS

    @property
    def needs(self) -> str:
        return "events"

    @abstractmethod
    def score_events(self, events: Sequence[Event]) -> Scores: ...

    def scores(self, items: Sequence[Item]) -> Scores:
        return max_score_per_item(items, self.score_events)


class ClassifierScorer(EventScorer):
    def __init__(self, folder: Path = SHIPPED) -> None:
        self._classifier = Classifier(folder)

    def score_events(self, events: Sequence[Event]) -> Scores:
        return np.array([self._classifier.assess(event).score for event in events])


class RarityScorer:
    """Links two alerts as correlation does without a model, by the rarity of what they share."""

    threshold, needs = SUSPICIOUS, "pairs of alerts"

    def scores(self, items: Sequence[Item]) -> Scores:
        edges = edges_of(items)
        return np.array([graph.edges[0, at + 1, IN_REACH].max() for graph, at in edges], float)


class PipelineScorer:
    """Runs the whole pipeline. Rules count across events, so it scans every row, like `scan`."""

    threshold, needs = SUSPICIOUS, "events"

    def __init__(self, settings: Settings, rows: Sequence[LabelledItem]) -> None:
        self._settings = settings
        self._records = dict(record for row in rows for record in row.records)

    def scores(self, items: Sequence[LabelledItem]) -> Scores:
        with Database() as database:
            pipeline, first_scores = Pipeline(self._settings, database), dict[str, float]()
            records = self._records | dict(each for item in items for each in item.records)
            for batch in batched(records.items(), BATCH_RECORDS, strict=False):
                events, _, assessments = pipeline.process(list(batch))
                pairs = zip(events, assessments, strict=True)
                first_scores |= {event.ref: assessment.score for event, assessment in pairs}
            pipeline.check_models_fit()
            pipeline.finish()
            pipeline.correlate()

            def score(ref: str) -> float:
                verdict = final_verdict(ref, first_scores[ref], database, pipeline.policy.alerting)
                is_benign = verdict.label == "benign"
                return min(verdict.score, BELOW_THRESHOLD) if is_benign else verdict.score

            with database.transaction():
                FindingStore(database).index_by_event()
                return np.array([max(score(event.ref) for event in item.events) for item in items])


class Answer(NamedTuple):
    sample: Sample
    verdict: LlmVerdict | None
    seconds: float


class LlmScorer(EventScorer):
    def __init__(
        self, model: str | None, settings: Settings, training: Sequence[Item] = ()
    ) -> None:
        """Each prompt includes the `training` examples that are most like its event."""
        self._model = Models(settings).open(model)
        reworded = settings.model_copy(update={"templates_dir": TEMPLATES / "evaluation"})
        self._reworded = Models(reworded).open(model)
        self._knowledge = Knowledge(OllamaSettings(), _examples(training))
        self._calibrates = settings.ollama.qualify
        self._thresholds = cache(self._calibrated)
        self.asked: dict[str, Answer] = {}

    def score_events(self, events: Sequence[Event]) -> Scores:
        """An unreadable answer scores 0, and a weak signal just over the threshold."""
        samples = [sample_of(event, Assessment(0)) for event in events]
        for sample in sorted(samples, key=lambda each: each.activity):  # for Ollama's cache
            self.asked[sample.text] = self._ask(self._model, sample)
        verdicts = (self.asked[sample.text].verdict for sample in samples)
        return np.array([verdict.score if verdict else 0 for verdict in verdicts])

    def _calibrated(self, activity: Context) -> Thresholds:
        """The model's thresholds. One that fails calibration is still scored, uncalibrated."""
        found = calibrate(self._model, activity).thresholds if self._calibrates else None
        return found or UNCALIBRATED

    def _ask(self, model: ChatModel, sample: Sample) -> Answer:
        thresholds = self._thresholds(sample.activity)
        score = model.score(sample, self._knowledge.related_to(sample))
        if score.log_odds is None:
            return Answer(sample, None, score.seconds)
        vote = Vote(model.name, score.log_odds, thresholds)
        return Answer(sample, llm_verdict_of(vote, sample, SiteLimits()), score.seconds)

    def stability(self) -> Document:
        """How well labels and explanations agree when the prompt is reworded."""
        answers = list(self.asked.values())
        sampled = answers[:: -(-len(answers) // MAX_REWORDED)]
        labels = [
            first.label == second.label
            for sample, first, _ in sampled
            if first and (second := self._ask(self._reworded, sample).verdict)
        ]
        raised = [each.sample for each in sampled if each.verdict and each.verdict.raises]
        first_words, second_words = (
            [model.explain(sample, ()).split() for sample in raised if not model.is_tuned]
            for model in (self._model, self._reworded)
        )
        pairs = zip(first_words, second_words, strict=True)
        return {
            "label_stability": _mean(labels),
            "explanation_stability": _mean(
                [SequenceMatcher(None, *each).ratio() for each in pairs if any(each)]
            ),
        }


def answer_statistics(scorers: Sequence[LlmScorer]) -> Document:
    """Speed, parse rate and uncertainty, over the distinct lines that were asked about."""
    answers = [answer for scorer in scorers for answer in scorer.asked.values()]
    read = [answer.verdict for answer in answers if answer.verdict]
    return {
        "questions": len(answers),
        "seconds_per_question": fmean(answer.seconds for answer in answers),
        "parse_rate": len(read) / len(answers),
        "uncertain_share": _mean([each.label == "suspicious" for each in read]),
    }


def _examples(training: Sequence[Item]) -> list[PromptExample]:
    examples = []
    for is_attack in (True, False):
        texts = list(
            dict.fromkeys(excerpt(item.events[0]) for item in training if item.label == is_attack)
        )
        examples += [
            PromptExample(event=text, label="malicious" if is_attack else "benign")
            for text in texts[:: len(texts) // MAX_EXAMPLES_PER_CLASS + 1]
        ]
    return examples


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
