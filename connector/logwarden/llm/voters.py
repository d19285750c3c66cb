"""The configured models, their votes on an event, and the verdict that those make."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from logwarden.core.errors import LlmError
from logwarden.core.records import Context, Label, LlmVerdict, stable_id
from logwarden.core.settings import Settings
from logwarden.llm.calibration import ACTIVITIES, UNCALIBRATED, Thresholds, calibrate, probes
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.model import ChatModel
from logwarden.llm.samples import Sample
from logwarden.llm.selection import Models
from logwarden.store.llm import EventKind

log = logging.getLogger(__name__)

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


def llm_verdict_of(vote: Vote, sample: Sample, limits: SiteLimits) -> LlmVerdict:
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
    return LlmVerdict(
        label=label,
        is_uncertain=is_uncertain,
        by=f"llm:{vote.model}",
        sample_id=stable_id(sample.text),
        score=round(score, 4),
        entropy=round(-sum(p * math.log2(p) for p in (score, 1 - score)), 3),
    )


class _Answer(NamedTuple):
    log_odds: float | None
    shape_id: str


class Voters:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.ollama
        self._installed = Models(settings)
        self._thresholds: dict[tuple[str, Context], Thresholds | None] = {}
        self.client = self._installed.client
        self.knowledge = Knowledge(settings.ollama)
        self.models: list[ChatModel] = []
        for warning in self._installed.prompts.unused:
            log.warning("%s", warning)

    def connect(self) -> str:
        """Returns what identifies their verdicts. Raises LlmError without the first model."""
        models = [self._installed.open(self._settings.model)]
        if self._settings.second_model:
            with suppress(LlmError):  # `doctor` reports it
                models.append(self._installed.open(self._settings.second_model))
        self.models = models
        identities = [each.identity for each in models]
        return stable_id(identities, self.knowledge.version, self._settings.qualify)

    def author(self, activity: Context, report: Callable[[str], None]) -> ChatModel | None:
        """The first general model with any vote. A tuned one would invent its reasons."""
        self.calibrate(activity, report)
        voting = {identity for (identity, _), found in self._thresholds.items() if found}
        return next((it for it in self.models if it.identity in voting and not it.is_tuned), None)

    def calibrate(self, activity: Context, report: Callable[[str], None]) -> None:
        """Comes before any vote on the activity. `report` is told of the progress."""
        for model in self.models:
            if (key := (model.identity, activity)) not in self._thresholds:
                self._thresholds[key] = self._calibrated(model, activity, report)

    def _calibrated(
        self, model: ChatModel, activity: Context, report: Callable[[str], None]
    ) -> Thresholds | None:
        if not self._settings.qualify:
            return UNCALIBRATED
        name, left = ACTIVITIES[activity], iter(range(len(probes()[activity]) - 1, -1, -1))
        result = calibrate(
            model,
            activity,
            lambda: report(f"Calibrating {model.name} on {name}, once: {next(left)} probes to go."),
        )
        if result.thresholds is None:
            log.warning(
                "%s tells hostile from ordinary %s too poorly for a vote.", model.name, name
            )
        return result.thresholds

    def vote(self, kind: EventKind, sample: Sample, template: str) -> Vote | None:
        """The first model's that has a vote and gives an answer."""
        for model in self.models:
            thresholds = self._thresholds[model.identity, sample.activity]
            if thresholds and (vote := self._vote(model, thresholds, kind, sample, template)):
                return vote
        return None

    def _vote(
        self,
        model: ChatModel,
        thresholds: Thresholds,
        kind: EventKind,
        sample: Sample,
        template: str,
    ) -> Vote | None:
        related = self.knowledge.related_to(sample)

        def ask() -> _Answer:
            return _Answer(model.score(sample, related).log_odds, kind.shape_id)

        # Kept by the template's text, which another scan of similar logs arrives at too.
        question = model.identity, template, kind.signature, related
        log_odds, shape_id = self._installed.answers.remembered(question, _Answer, ask)
        if log_odds is not None and log_odds >= thresholds.signal and shape_id != kind.shape_id:
            log_odds, _ = ask()  # one hostile line does not condemn its family
        return None if log_odds is None else Vote(model.name, log_odds, thresholds)
