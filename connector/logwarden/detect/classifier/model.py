"""A trained model: LightGBM's text format, beside a card that says what it is."""

from pathlib import Path

import numpy as np

from logwarden.errors import UsageError
from logwarden.models.boosting import lightgbm
from logwarden.models.card import EVIDENCE, read_card
from logwarden.settings import Settings

SHIPPED = Path(__file__).with_name("shipped")
MODEL_FILE = "model.txt"


def classifier_folder(settings: Settings) -> Path:
    """Another model of its own kind replaces the shipped one. Other kinds run beside it."""
    if settings.model_dir and read_card(settings.model_dir).kind == EVIDENCE:
        return settings.model_dir
    return SHIPPED


class Model:
    def __init__(self, folder: Path) -> None:
        self.card = read_card(folder)
        try:
            self._booster = lightgbm.Booster(model_str=(folder / MODEL_FILE).read_text())
        except (OSError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise UsageError(f"The model in {folder} is damaged: {error}") from error
        self._names = self._booster.feature_name()

    def explain(self, features: dict[str, int]) -> tuple[float, dict[str, float]]:
        """The probability of attack, and each feature's contribution to its log-odds."""
        row = np.array([[features.get(name, 0) for name in self._names]], dtype=np.float32)
        contributions = np.asarray(self._booster.predict(row, pred_contrib=True, num_threads=1))[0]
        probability = 1 / (1 + np.exp(-contributions.sum()))
        return float(probability), dict(zip(self._names, contributions.tolist(), strict=False))
