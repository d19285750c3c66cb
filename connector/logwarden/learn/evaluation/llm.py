"""An Ollama model, asked about each line on its own. Its answers are kept, so a run resumes."""

import time
from collections.abc import Sequence
from difflib import SequenceMatcher
from statistics import fmean

import numpy as np
from msgspec import Struct

from logwarden import settings as configured
from logwarden.bundled import TEMPLATES
from logwarden.detect.classifier.scoring import SUSPICIOUS
from logwarden.detect.findings import excerpt
from logwarden.learn.evaluation.scorers import BELOW_THRESHOLD, EventScorer
from logwarden.llm.analyst import Analyst
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.samples import Sample
from logwarden.models.base import Item, Scores
from logwarden.records import Document, Event, Ruling
from logwarden.state.answers import Answers

EXAMPLES_OF_A_CLASS = 250
REWORDED = 30


class Answer(Struct):
    ruling: Ruling | None
    seconds: float


class LlmScorer(EventScorer):
    def __init__(
        self, model: str, settings: configured.Settings, known: Sequence[Item] = ()
    ) -> None:
        """With each question, it is shown the `known` examples that are most like it."""
        self._analyst = _analyst(model, settings)
        self._reworded = _analyst(
            model, settings.model_copy(update={"templates_dir": TEMPLATES / "evaluation"})
        )
        self._answers = Answers(settings.state_dir)
        self._knowledge = Knowledge(configured.OllamaSettings(), _examples(known))
        self.asked: dict[str, Answer] = {}

    def score_events(self, events: Sequence[Event]) -> Scores:
        texts = list(map(excerpt, events))
        self.asked |= {text: self._ask(self._analyst, text) for text in texts}
        return np.array([_score(self.asked[text].ruling) for text in texts])

    def _ask(self, analyst: Analyst, text: str) -> Answer:
        examples = self._knowledge.examples_like(sample := Sample(text))
        question = ("evaluate", analyst.identity, text, examples)
        if (answer := self._answers.get(question, Answer)) is None:
            began = time.monotonic()
            ruling = analyst.judge(sample, examples=examples)
            self._answers.put(question, answer := Answer(ruling, time.monotonic() - began))
        return answer

    def stability(self) -> Document:
        """How much of an answer stays when the instructions say the same in other words."""
        texts = list(self.asked)
        pairs = [
            (first, second)
            for text in texts[:: -(-len(texts) // REWORDED)]
            if (first := self.asked[text].ruling)
            and (second := self._ask(self._reworded, text).ruling)
        ]
        words = [(first.explanation.split(), second.explanation.split()) for first, second in pairs]
        return {
            "label_stability": _mean([first.label == second.label for first, second in pairs]),
            "explanation_stability": _mean(
                [SequenceMatcher(None, *each).ratio() for each in words if any(each)]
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
        "uncertain_share": _mean(
            [each.is_uncertain or each.label == "suspicious" for each in read]
        ),
    }


def _analyst(model: str, settings: configured.Settings) -> Analyst:
    analyst = Analyst(model, settings, techniques=())
    analyst.identify()
    return analyst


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


def _score(ruling: Ruling | None) -> float:
    """An unreadable answer raises no alarm, and "suspicious" only just does."""
    if ruling is None:
        return 0
    belief = ruling.probability or 1
    if ruling.label == "benign":
        return min(1 - belief, BELOW_THRESHOLD)
    return max(belief, SUSPICIOUS) if ruling.label == "malicious" else SUSPICIOUS


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
