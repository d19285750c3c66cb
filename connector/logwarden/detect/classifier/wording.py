"""Whether text is worded like an attempt to sway a model. Patterns know only the stock phrases.

A linear model of words and pairs of words, applied to every run of a few words, so that the log
around a sentence does not drown it.
"""

import re
import unicodedata
from functools import cache
from itertools import accumulate, groupby, pairwise
from math import sqrt
from pathlib import Path

from msgspec import Struct, json

from logwarden.text.patterns import PatternSet

INDICATOR = "prompt_worded"
FILE = Path(__file__).with_name("shipped") / "wording.json"

LEAST_WORDS = 4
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


def words_of(text: str) -> list[str]:
    if not _SENTENCE.matches(text):
        return []
    found = " ".join(_WORD.findall(unicodedata.normalize("NFKC", text))).lower().split()
    words = [word for word, _ in groupby(found)]  # a list such as "an1 an2 an3" is no sentence
    return words if len(words) >= LEAST_WORDS else []


def pairs_of(words: list[str]) -> list[str]:
    return list(map(" ".join, pairwise(words)))


class Wording(Struct, frozen=True):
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
def shipped_wording() -> Wording:
    return json.decode(FILE.read_bytes(), type=Wording)
