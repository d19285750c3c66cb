"""The classifier's features: named indicators of attack, each of which can only raise a score."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby, pairwise
from math import sqrt
from pathlib import Path
from typing import get_args

import yaml
from msgspec import Struct, json

from logwarden.core.decoding import layers
from logwarden.core.patterns import PatternFilter, PatternSet
from logwarden.core.records import Context, DetectorInfo, Severity
from logwarden.detect.commands.spellings import spellings_of

CONTEXTS: tuple[Context, ...] = get_args(Context)
STRENGTHS = ("strong", "weak")

_WORDING_INDICATOR = "prompt_worded"
WORDING_FILE = Path(__file__).with_name("shipped") / "wording.json"

MIN_WORDS = 4
WINDOW = 10

# Chinese and Japanese have no spaces, so each character is a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[A-Z]?[a-z]++(?![^\W\dA-Z_])|[^\W\d_\u3040-\u9fff]++")
_SENTENCE = PatternSet(
    [
        r"(?:\pL{2}[\s,.:'+_-]{1,2}\pL*){3}\pL",
        r"(?:[A-Z][a-z]+){4}",
        r"[\p{Han}\p{Hiragana}\p{Katakana}]{5}",
    ]
)


@dataclass(frozen=True)
class Indicator:
    name: str
    category: str
    strength: str
    says: str
    pattern: str
    contexts: list[Context]


def _load_indicators() -> tuple[dict[str, DetectorInfo], list[Indicator]]:
    categories, indicators = {}, []
    for path in sorted(Path(__file__).with_name("indicators").glob("*.yml")):
        for category, about in yaml.load(path.read_bytes(), yaml.CSafeLoader).items():
            categories[category] = DetectorInfo(
                id=f"classifier-{category}",
                name=about["name"],
                description="",
                severity=Severity[about["severity"].upper()],
                by="lightgbm",
                tactics=tuple(about["tactics"]),
                techniques=tuple(about["techniques"]),
            )
            indicators += [
                Indicator(
                    name=name,
                    category=category,
                    strength=strength,
                    says=entry["says"],
                    # Line breaks in a pattern are only layout.
                    pattern=entry.get("pattern", "")
                    .replace("\n", "")
                    .replace(" ", about.get("space", " ")),
                    contexts=entry.get("in", about["in"]),
                )
                for strength in STRENGTHS
                for name, entry in about.get(strength, {}).items()
            ]
    return categories, indicators


CATEGORIES, INDICATORS = _load_indicators()
_STRENGTH = {each.name: each.strength for each in INDICATORS}


def features(context: Context, evidence: tuple[str, ...]) -> dict[str, int]:
    """The feature vector. Counts by strength let rare indicators share what others learned."""
    strengths = [_STRENGTH[name] for name in evidence]
    counts = {strength: strengths.count(strength) for strength in STRENGTHS}
    return {context: 1} | counts | dict.fromkeys(evidence, 1)


def words_of(text: str) -> list[str]:
    """The text's words in lower case, or none if it does not look like a sentence."""
    if not _SENTENCE.matches(text):
        return []
    found = " ".join(_WORD.findall(unicodedata.normalize("NFKC", text))).lower().split()
    words = [word for word, _ in groupby(found)]  # a list such as "an1 an2 an3" is no sentence
    return words if len(words) >= MIN_WORDS else []


def pairs_of(words: list[str]) -> list[str]:
    return list(map(" ".join, pairwise(words)))


class Wording(Struct, frozen=True):
    """A linear model of whether text is worded like an attempt to sway an LLM.

    It is applied to every run of a few words, so that the rest of the line does not dilute it.
    """

    weights: dict[str, float]
    threshold: float

    def matches(self, text: str) -> bool:
        words = words_of(text)
        return bool(words) and self.score(words) >= self.threshold

    def score(self, words: list[str]) -> float:
        weight, pairs = self.weights.get, ["", *pairs_of(words)]
        gains = (weight(word, 0) + weight(pair, 0) for word, pair in zip(words, pairs, strict=True))
        totals, width = [0, *accumulate(gains)], min(WINDOW, len(words))
        return max(b - a for a, b in zip(totals, totals[width:], strict=False)) / sqrt(width)


@cache
def _shipped_wording() -> Wording:
    return json.decode(WORDING_FILE.read_bytes(), type=Wording)


class EvidenceFinder:
    def __init__(self, context: Context) -> None:
        self._indicators = [
            each for each in INDICATORS if each.pattern and context in each.contexts
        ]
        self._patterns = PatternFilter(f"(?is){each.pattern}" for each in self._indicators)
        self._wording = _shipped_wording()
        self._is_for_commands = context == "command"

    def find(self, value: str) -> tuple[str, ...]:
        """The names of the indicators in the value, or in anything that it decodes to."""
        decoded = layers(value)
        found = {position for layer in decoded for position in self._patterns.matches(layer)}
        if self._is_for_commands:
            found = self._in_what_would_run(value, found)
        names = [self._indicators[position].name for position in sorted(found)]
        if self._wording.matches(decoded[-1]):
            names.append(_WORDING_INDICATOR)
        return tuple(names)

    def _in_what_would_run(self, line: str, found: set[int]) -> set[int]:
        """Text that is only printed runs nothing, but a model would still read it."""
        spellings = set(spellings_of(line))
        if line not in spellings:
            found = {it for it in found if self._indicators[it].category == "prompt_injection"}
        others = (layer for spelling in spellings - {line} for layer in layers(spelling))
        return found.union(*map(self._patterns.matches, others))
