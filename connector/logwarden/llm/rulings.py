"""From a model's score to a ruling, within what this site's share of raised events allows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from logwarden.llm.calibration import Thresholds
from logwarden.llm.samples import Sample
from logwarden.records import Context, Label, Ruling, stable_id

ALWAYS_ALLOWED = 3
ALERT_SHARE: dict[Context, float] = {"command": 0.01, "web": 0.001, "text": 0.001}
SIGNAL_SHARE = 0.05


class Vote(NamedTuple):
    model: str
    log_odds: float
    thresholds: Thresholds

    @property
    def margin(self) -> float:
        return self.thresholds.margin(self.log_odds)


class SiteLimits(NamedTuple):
    """Margins that a vote must exceed, beside its model's own thresholds."""

    signal: float = -math.inf
    alert: float = -math.inf

    @classmethod
    def of(cls, activity: Context, margins: Sequence[float], known_attacks: int) -> SiteLimits:
        """Only the highest of the site's margins count, so a model that is wrong here cannot flood.

        Logs in which LightGBM finds many attacks hold many that it misses, so each makes room.
        """
        ranked = sorted(margins, reverse=True)

        def limit(share: float) -> float:
            allowed = ALWAYS_ALLOWED + known_attacks + int(share * len(ranked))
            return ranked[allowed] if allowed < len(ranked) else -math.inf

        return cls(limit(SIGNAL_SHARE), limit(ALERT_SHARE[activity]))


def ruling_of(vote: Vote, sample: Sample, limits: SiteLimits) -> Ruling:
    margin = vote.margin
    label: Label = "benign"
    if margin >= 1 and margin > limits.alert:
        label, is_uncertain = "malicious", False
    elif margin >= 0:
        label, is_uncertain = "suspicious", margin <= limits.signal
    else:
        is_uncertain = not (sample.may_clear and vote.log_odds < vote.thresholds.clear)
    # A margin of 0 gives 0.5 and one of 1 gives 0.9, which mean the same in LightGBM's scores.
    score = 1 / (1 + 9 ** -max(-5, min(margin, 5)))
    return Ruling(
        label=label,
        is_uncertain=is_uncertain,
        by=f"llm:{vote.model}",
        sample_id=stable_id(sample.text),
        score=round(score, 4),
        entropy=round(-sum(p * math.log2(p) for p in (score, 1 - score)), 3),
    )
