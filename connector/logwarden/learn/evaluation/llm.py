"""An Ollama model, asked about each line on its own. Its answers are kept, so a run resumes."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from logwarden import settings as configured
from logwarden.bundled import TEMPLATES
from logwarden.detect.classifier.scoring import Assessment
from logwarden.detect.findings import excerpt
from logwarden.learn.evaluation.scorers import EventScorer
from logwarden.llm.calibration import AT_FACE_VALUE, Thresholds, calibrate
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.model import ChatModel
from logwarden.llm.rulings import SiteLimits, Vote, ruling_of
from logwarden.llm.samples import Sample, sample_of
from logwarden.llm.selection import Models
from logwarden.models.base import Item, Scores
from logwarden.records import Context, Document, Event, Ruling

EXAMPLES_OF_A_CLASS = 250
REWORDED = 30


class Answer(NamedTuple):
    sample: Sample
    ruling: Ruling | None
    seconds: float


class LlmScorer(EventScorer):
    def __init__(
        self, model: str | None, settings: configured.Settings, known: Sequence[Item] = ()
    ) -> None:
        """With each question, it is shown the `known` examples that are most like it."""
        self._model = Models(settings).open(model)
        reworded = settings.model_copy(update={"templates_dir": TEMPLATES / "evaluation"})
        self._reworded = Models(reworded).open(model)
        self._knowledge = Knowledge(configured.OllamaSettings(), _examples(known))
        self._calibrates = settings.ollama.qualify
        self._thresholds = cache(self._calibrated)
        self.asked: dict[str, Answer] = {}

    def score_events(self, events: Sequence[Event]) -> Scores:
        """An unreadable answer raises no alarm, and a weak signal only just does."""
        samples = [sample_of(event, Assessment(0)) for event in events]
        for sample in sorted(samples, key=lambda each: each.activity):  # for Ollama's cache
            self.asked[sample.text] = self._ask(self._model, sample)
        rulings = (self.asked[sample.text].ruling for sample in samples)
        return np.array([ruling.score if ruling else 0 for ruling in rulings])

    def _calibrated(self, activity: Context) -> Thresholds:
        """A model without a vote is measured too."""
        found = calibrate(self._model, activity).thresholds if self._calibrates else None
        return found or AT_FACE_VALUE

    def _ask(self, model: ChatModel, sample: Sample) -> Answer:
        thresholds = self._thresholds(sample.activity)
        score = model.score(sample, self._knowledge.related_to(sample))
        if score.log_odds is None:
            return Answer(sample, None, score.seconds)
        vote = Vote(model.name, score.log_odds, thresholds)
        return Answer(sample, ruling_of(vote, sample, SiteLimits()), score.seconds)

    def stability(self) -> Document:
        """How much of an answer stays when the question says the same in other words."""
        answers = list(self.asked.values())
        some = answers[:: -(-len(answers) // REWORDED)]
        labels = [
            first.label == second.label
            for sample, first, _ in some
            if first and (second := self._ask(self._reworded, sample).ruling)
        ]
        raised = [each.sample for each in some if each.ruling and each.ruling.raises]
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


def conduct(scorers: Sequence[LlmScorer]) -> Document:
    """Over the distinct lines that were asked about."""
    answers = [answer for scorer in scorers for answer in scorer.asked.values()]
    read = [answer.ruling for answer in answers if answer.ruling]
    return {
        "questions": len(answers),
        "seconds_per_question": fmean(answer.seconds for answer in answers),
        "parse_rate": len(read) / len(answers),
        "uncertain_share": _mean([each.label == "suspicious" for each in read]),
    }


def _examples(known: Sequence[Item]) -> list[configured.Example]:
    examples = []
    for is_attack in (True, False):
        texts = list(
            dict.fromkeys(excerpt(item.events[0]) for item in known if item.label == is_attack)
        )
        examples += [
            configured.Example(event=text, label="malicious" if is_attack else "benign")
            for text in texts[:: len(texts) // EXAMPLES_OF_A_CLASS + 1]
        ]
    return examples


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
