"""What the classifier has learned from one site's labels: trees that correct its log-odds."""

import re
from urllib.parse import quote

from logwarden.detect.classifier.model import Model
from logwarden.records import Detector, Severity
from logwarden.text.layers import layers

LEARNED = Detector(
    id="classifier-learned",
    name="Event like others that were labelled hostile",
    description="",
    severity=Severity.MEDIUM,
    by="lightgbm",
)
WORD = "word."
"""Starts the name of each feature that says whether a value holds a word or a symbol."""

_WORD = re.compile(r"[a-z][a-z_]{1,29}+|[!-/:-@\[-^`{-~]")
_READ = 2000


def words_in(value: str) -> set[str]:
    """Quoted, because LightGBM allows few symbols in a name."""
    return {
        WORD + quote(word, "") for word in set(_WORD.findall(layers(value[:_READ])[-1].lower()))
    }


class SiteModel(Model):
    def known_words(self, value: str) -> tuple[str, ...]:
        return tuple(sorted(words_in(value) & self.used_features))
