"""Reading the LLM's answer: as JSON, else as labelled sections, else as a bare label."""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from logwarden.detect.classifier.evidence import CATEGORIES
from logwarden.llm.ollama import Reply
from logwarden.records import Label

LABELS: tuple[Label, ...] = get_args(Label)
CATEGORY_NAMES = ["none", *CATEGORIES, "other"]

_SECTION = re.compile(r"^[\s*#\d.-]*+([a-z _]{4,20}?)[*\s]*+:[*\s]*+(.*)$", re.I | re.M)
_SECTION_NAMES = {"classification": "label", "verdict": "label", "reason": "explanation"}
_BARE = re.compile(r"(?:(?:it|this)(?: event)? is )?(not |non )?(benign|suspicious|malicious)")
_LABEL_START = re.compile(r'"label"\s*:\s*"')


class Answer(BaseModel):
    label: Label
    category: str = "none"
    indicators: list[str] = []
    explanation: str = ""
    other_reading: str = ""
    next_step: str = ""


def _schema(names: Collection[str]) -> dict[str, Any]:
    text = {"type": "string"}
    special: dict[str, object] = {
        "label": {**text, "enum": list(LABELS)},
        "category": {**text, "enum": CATEGORY_NAMES},
        "indicators": {"type": "array", "items": text, "maxItems": 3},
    }
    properties = {name: special.get(name, text) for name in names}
    return {"type": "object", "properties": properties, "required": list(properties)}


SCHEMA = _schema(Answer.model_fields)
LABEL_SCHEMA = _schema(["label"])
"""For a tuned model. It learnt from labels alone, so any reason that it gave would be invented."""


def read_answer(reply: Reply) -> Answer | None:
    if not reply.is_complete:
        return None
    text = reply.text.strip().removeprefix("```json").strip("`\n")
    if text.startswith("{"):
        with suppress(ValidationError):
            return Answer.model_validate_json(text)
        return None
    sections = {}
    for heading, content in _SECTION.findall(text):
        name = heading.strip().lower().replace(" ", "_")
        sections[_SECTION_NAMES.get(name, name)] = content.strip()
    if label := _bare_label(sections.pop("label", text)):
        quoted = re.findall(r"[\"`]([^\"`]+)[\"`]", sections.pop("indicators", ""))
        return Answer(label=label, indicators=quoted, **sections)
    return None


def _bare_label(text: str) -> Label | None:
    """Only a label that stands alone: one inside a sentence may be negated or hedged."""
    found = _BARE.fullmatch(" ".join(re.findall(r"[a-z]+", text.lower())))
    if not found or "?" in text:
        return None
    if found[1]:
        return "benign" if found[2] == "malicious" else None
    return next(label for label in LABELS if label == found[2])


def label_probabilities(reply: Reply) -> dict[Label, float]:
    """How the model's belief was spread over the labels, at the token where it chose one.

    Empty if the server sent no probabilities, or if no label was among the likely tokens.
    """
    start = _LABEL_START.search(reply.text)
    position = 0
    for token in reply.tokens if start else ():
        position += len(token["token"])
        if start and position > start.end():
            weights: dict[Label, float] = defaultdict(float)
            options = {
                each["token"]: each["logprob"] for each in [token, *token.get("top_logprobs", [])]
            }
            for text, logprob in options.items():
                beginning = text.strip(' ":').lower()
                for label in LABELS:
                    if beginning and label.startswith(beginning):
                        weights[label] += math.exp(logprob)
            total = sum(weights.values())
            return {label: weight / total for label, weight in weights.items()} if total else {}
    return {}


def entropy(probabilities: dict[Label, float]) -> float | None:
    """In bits: 0 for a sure answer, 1 for a coin toss between two labels."""
    if not probabilities:
        return None
    return round(sum(-p * math.log2(p) for p in probabilities.values() if p), 3)
