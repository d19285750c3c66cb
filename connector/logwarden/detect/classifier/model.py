"""LightGBM's trees over named features, in its own text format."""

from pathlib import Path

import numpy as np

from logwarden.errors import UsageError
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
    def __init__(self, trees: str) -> None:
        # Here, as it takes a third of the start-up: reading can begin, and reports need none of it.
        from logwarden.models.boosting import lightgbm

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
