"""One model, asked about one event or one incident."""

import time
from collections.abc import Collection
from functools import partial
from typing import Any

from msgspec.structs import asdict
from pydantic import BaseModel, ValidationError

from logwarden.llm import answers
from logwarden.llm.grounding import is_grounded
from logwarden.llm.ollama import Ollama, OutOfTimeError, Reply
from logwarden.llm.prompts import Prompt, Prompts
from logwarden.llm.samples import Sample
from logwarden.records import Alert, Ruling, stable_id
from logwarden.settings import Settings
from logwarden.text.display import shorten
from logwarden.text.layers import layers
from logwarden.text.patterns import PatternSet
from logwarden.text.secrets import redact
from logwarden.triage.alerts import title_of

UNCERTAIN_BITS = 0.9
MAX_SUMMARIZED = 20
TUNED = "logwarden-judge"
"""How a tuned model's name begins. Such a model has its own prompt, and answers with a label."""

_SENTENCE = PatternSet([r"(?:\pL+[\s,'+_-]+){4}\pL|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]{6}"])


class _Summary(BaseModel):
    summary: str


class Analyst:
    def __init__(self, model: str, settings: Settings, techniques: Collection[str]) -> None:
        self.model = model
        self._ollama = Ollama(settings.ollama, model)
        self._prompts = Prompts(settings)
        self._is_tuned = model.startswith(TUNED)
        self._schema = answers.LABEL_SCHEMA if self._is_tuned else answers.SCHEMA
        self.identity = ""
        self._techniques = techniques
        self.deadline = float("inf")
        self.calls = 0

    def identify(self) -> None:
        """Other weights, or another prompt, make another analyst."""
        self.identity = stable_id(self._ollama.digest(), self._prompts.version, self._schema)

    def question(
        self,
        sample: Sample,
        notes: Collection[str] = (),
        examples: Collection[dict[str, str]] = (),
        is_retry: bool = False,
    ) -> tuple[Prompt, dict[str, Any]]:
        """The prompt, and what found room in it."""
        context = {
            name: value for name, value in asdict(sample).items() if value and name != "text"
        }
        full = {
            "event": sample.text,
            "context": context,
            "notes": [*notes],
            "examples": [*examples],
            "is_retry": is_retry,
        }
        bare = full | {"context": {}, "examples": []}
        cut = bare | {"notes": [], "event": shorten(sample.text, 200)}
        name = "tuned" if self._is_tuned else "judge"
        return self._prompts.first_that_fits(name, [full, bare, cut])

    def judge(
        self,
        sample: Sample,
        notes: Collection[str] = (),
        examples: Collection[dict[str, str]] = (),
        is_retry: bool = False,
    ) -> Ruling | None:
        """None, if the answer was unreadable or cut off."""
        prompt, shown = self.question(sample, notes, examples, is_retry)
        reply = self._chat(prompt, self._schema)
        answer = answers.read_answer(reply)
        if answer is None:
            return None

        # Not the neighbours or the examples: their values are other events'.
        evidence = [sample.text, sample.flagged_value, *sample.fields.values(), *notes]
        holds = partial(is_grounded, evidence=evidence, techniques=self._techniques)
        is_founded = holds(answer.explanation, answer.indicators)
        advice = {"Otherwise:": answer.other_reading, "Next:": answer.next_step}
        parts = [
            f"{heading} {text}" for heading, text in advice.items() if text and holds(text, [])
        ]
        prose = " ".join([answer.explanation, *parts]).strip() if is_founded else ""
        probabilities = answers.label_probabilities(reply)
        entropy = answers.entropy(probabilities)
        may_clear = not (shown["event"].endswith("…") or _holds_a_sentence(sample.text))
        return Ruling(
            label=answer.label,
            is_founded=is_founded,
            explanation=shorten(redact(prose), 700),
            by=f"llm:{self.model}",
            sample_id=stable_id(sample.text),
            category=answer.category if answer.category in answers.CATEGORY_NAMES else "other",
            probability=probabilities.get(answer.label),
            entropy=entropy,
            is_uncertain=(entropy or 0) > UNCERTAIN_BITS
            or (answer.label == "benign" and not may_clear),
        )

    def summarize(self, alerts: list[Alert]) -> str:
        """Empty, if the answer was unusable. The model is shown titles, and no log text."""
        if self._is_tuned:
            return ""
        gravest = sorted(alerts, key=lambda alert: -alert.risk)
        candidates = [
            {"alerts": [title_of(alert) for alert in alerts if alert in gravest[:limit]]}
            for limit in (MAX_SUMMARIZED, 5, 1)
        ]
        prompt, shown = self._prompts.first_that_fits("summary", candidates)
        reply = self._chat(prompt, _Summary.model_json_schema())
        try:
            summary = _Summary.model_validate_json(reply.text).summary.strip()
        except ValidationError:
            return ""
        is_usable = is_grounded(summary, [], shown["alerts"], self._techniques)
        return shorten(summary, 1000) if is_usable else ""

    def _chat(self, prompt: Prompt, schema: dict[str, Any]) -> Reply:
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise OutOfTimeError
        self.calls += 1
        return self._ollama.chat(*prompt, schema, seconds)


def _holds_a_sentence(text: str) -> bool:
    """No detector knows every way to talk a model round, so prose cannot get an event cleared."""
    return any(map(_SENTENCE.matches, layers(text)))
