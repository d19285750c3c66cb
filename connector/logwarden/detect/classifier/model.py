"""The classifier's LightGBM trees: the shipped ones, and those that a site's labels add."""

import re
from pathlib import Path
from urllib.parse import quote

import numpy as np

from logwarden.core.decoding import layers
from logwarden.core.errors import UsageError
from logwarden.core.model_card import EVIDENCE, read_card
from logwarden.core.records import DetectorInfo, Severity
from logwarden.core.settings import Settings
lazy from logwarden.core.boosting import lightgbm

SHIPPED = Path(__file__).with_name("shipped")
MODEL_FILE = "model.txt"


def classifier_folder(settings: Settings) -> Path:
    """Another model of its own kind replaces the shipped one. Other kinds run beside it."""
    if settings.model_dir and read_card(settings.model_dir).kind == EVIDENCE:
        return settings.model_dir
    return SHIPPED


class Model:
    def __init__(self, trees: str) -> None:
        # Here, as it takes a third of the start-up: reading can begin, and reports need none of it.
        try:
            self._booster = lightgbm.Booster(model_str=trees)
        except lightgbm.basic.LightGBMError as error:
            raise ValueError(error) from error
        self._columns = {name: place for place, name in enumerate(self._booster.feature_name())}
        splits = zip(self._columns, self._booster.feature_importance(), strict=True)
        self.used_features = {name for name, count in splits if count}

    @classmethod
    def read(cls, folder: Path) -> Model:
        try:
            return cls((folder / MODEL_FILE).read_text())
        except (OSError, ValueError) as error:
            raise UsageError(f"The model in {folder} is damaged: {error}") from error

    def explain(self, features: dict[str, int]) -> tuple[float, dict[str, float]]:
        """The log-odds of attack, and what each of the given features contributes to them."""
        known = {name: self._columns[name] for name in features if name in self._columns}
        row = np.zeros((1, len(self._columns)), dtype=np.float32)
        row[0, list(known.values())] = [features[name] for name in known]
        shares = np.asarray(self._booster.predict(row, pred_contrib=True, num_threads=1))[0]
        return float(shares.sum()), {name: float(shares[place]) for name, place in known.items()}


LEARNED = DetectorInfo(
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
