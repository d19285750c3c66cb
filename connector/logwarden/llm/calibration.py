"""A model earns its vote on each activity by how it ranks the probes, which also set its scale."""

from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path
from statistics import NormalDist, fmean, median
from typing import NamedTuple
from urllib.parse import quote

import yaml

from logwarden.core.clock import Clock
from logwarden.core.records import Context, Document
from logwarden.detect.classifier.scoring import Assessment
from logwarden.llm.model import ChatModel
from logwarden.llm.samples import Sample, sample_of
from logwarden.parsers.normalizer import Normalizer

ACTIVITIES: dict[Context, str] = {
    "command": "commands",
    "web": "web requests",
    "text": "other lines",
}

LEAST_AUC = 0.8
LEAST_GAP = 2
"""Between the attacks' mean log-odds and the others'. So few probes can be ranked well by luck."""
MOST_UNREADABLE = 2

# The false-alarm budget: the share of ordinary events, as hard as the probes, that may pass.
ALERT_BUDGET = 0.001
SIGNAL_BUDGET: dict[Context, float] = {"command": 0.1, "web": 0.02, "text": 0.02}
_LEAST_SPREAD = 0.5
"""A server without log-probabilities gives all ordinary probes one score."""


class Probe(NamedTuple):
    sample: Sample
    is_attack: bool


class Thresholds(NamedTuple):
    """In the model's own log-odds, which differ too much between models to be fixed."""

    clear: float
    signal: float
    alert: float

    def margin(self, log_odds: float) -> float:
        """On a scale that all models share: 0 is a weak signal, and 1 an alert."""
        return (log_odds - self.signal) / (self.alert - self.signal)


UNCALIBRATED = Thresholds(clear=-2.2, signal=0, alert=2.2)
"""Probabilities of 0.1, 0.5 and 0.9, for a model that is used without calibration."""


class Calibration(NamedTuple):
    auc: float
    """How often an attack scored higher than an ordinary probe. Chance gives 0.5."""
    thresholds: Thresholds | None
    """None, if the model has no vote."""
    seconds: list[float]


@cache
def probes() -> dict[Context, list[Probe]]:
    lists = yaml.load(Path(__file__).with_name("probes.yml").read_bytes(), yaml.CSafeLoader)
    return {
        activity: [
            Probe(_sample(activity, value), label == "attacks")
            for label, values in lists[activity].items()
            for value in values
        ]
        for activity in ACTIVITIES
    }


def _sample(activity: Context, value: str) -> Sample:
    """Through the same code as a real event, so that the model sees both alike."""
    request = f'"GET {quote(value, "/?&=")} HTTP/1.1" 200 9'
    records: dict[Context, str | Document] = {
        "command": {"process.command_line": value},
        "web": f"192.0.2.1 - - [06/May/2025:09:12:03 +0000] {request}",
        "text": f"May  6 09:12:03 app01 {value}",
    }
    (event,) = Normalizer(Clock()).normalize([("", records[activity])])
    return sample_of(event, Assessment(0))


def calibrate(
    model: ChatModel, activity: Context, on_probe: Callable[[], None] = lambda: None
) -> Calibration:
    """The model keeps its answers, so this is slow only once, and resumes if interrupted."""
    attacks, ordinary, seconds = list[float](), list[float](), list[float]()
    for probe in probes()[activity]:
        score = model.score(probe.sample)
        on_probe()
        seconds.append(score.seconds)
        if score.log_odds is not None:
            (attacks if probe.is_attack else ordinary).append(score.log_odds)
        if len(seconds) - len(attacks) - len(ordinary) > MOST_UNREADABLE:
            return Calibration(0.5, None, seconds)
    auc = fmean((a > b) + (a == b) / 2 for a, b in product(attacks, ordinary))
    has_vote = auc >= LEAST_AUC and fmean(attacks) - fmean(ordinary) >= LEAST_GAP
    thresholds = thresholds_from(activity, attacks, ordinary) if has_vote else None
    return Calibration(auc, thresholds, seconds)


def thresholds_from(activity: Context, attacks: list[float], ordinary: list[float]) -> Thresholds:
    """A budget of one in a thousand is beyond what twenty probes show, so a curve is fitted."""
    fitted = NormalDist.from_samples(ordinary)
    curve = NormalDist(fitted.mean, max(fitted.stdev, _LEAST_SPREAD))
    return Thresholds(
        clear=min(*attacks, median(ordinary) + _LEAST_SPREAD),
        signal=curve.inv_cdf(1 - SIGNAL_BUDGET[activity]),
        alert=curve.inv_cdf(1 - ALERT_BUDGET),
    )
