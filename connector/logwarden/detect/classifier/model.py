"""A trained model: LightGBM's text format, beside a card that says what it is."""

import json
from pathlib import Path

import lightgbm
import numpy as np

from logwarden.errors import UsageError

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("shipped")
MODEL_FILE, CARD_FILE = "model.txt", "card.json"


class Model:
    def __init__(self, folder: Path) -> None:
        try:
            version = json.loads((folder / CARD_FILE).read_bytes())["format_version"]
            if version != FORMAT_VERSION:
                raise UsageError(f"{folder} has model format {version}. Upgrade to use it.")
            self._booster = lightgbm.Booster(model_str=(folder / MODEL_FILE).read_text())
        except (OSError, ValueError, KeyError, lightgbm.basic.LightGBMError) as error:
            raise UsageError(f"{folder} is not a logwarden model folder: {error}") from error
        self._names = self._booster.feature_name()

    def explain(self, features: dict[str, int]) -> tuple[float, dict[str, float]]:
        """The probability of attack, and each feature's contribution to its log-odds."""
        row = np.array([[features.get(name, 0) for name in self._names]], dtype=np.float32)
        contributions = np.asarray(self._booster.predict(row, pred_contrib=True, num_threads=1))[0]
        probability = 1 / (1 + np.exp(-contributions.sum()))
        return float(probability), dict(zip(self._names, contributions.tolist(), strict=False))
