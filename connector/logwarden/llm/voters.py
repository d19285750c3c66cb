"""The configured models, each with a vote on the activities where it has earned one."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from logwarden.errors import LlmError
from logwarden.llm.calibration import ACTIVITIES, AT_FACE_VALUE, Thresholds, calibrate, probes
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.model import ChatModel
from logwarden.llm.rulings import Vote
from logwarden.llm.samples import Sample
from logwarden.llm.selection import Models
from logwarden.records import Context, stable_id
from logwarden.settings import Settings
from logwarden.state.cases import Case

log = logging.getLogger(__name__)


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
        """Returns what identifies their rulings. Raises LlmError without the first model."""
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
            return AT_FACE_VALUE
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

    def vote(self, case: Case, sample: Sample, template: str) -> Vote | None:
        """The first model's that has a vote and gives an answer."""
        for model in self.models:
            thresholds = self._thresholds[model.identity, sample.activity]
            if thresholds and (vote := self._vote(model, thresholds, case, sample, template)):
                return vote
        return None

    def _vote(
        self, model: ChatModel, thresholds: Thresholds, case: Case, sample: Sample, template: str
    ) -> Vote | None:
        related = self.knowledge.related_to(sample)

        def ask() -> _Answer:
            return _Answer(model.score(sample, related).log_odds, case.shape_id)

        # Kept by the template's text, which another scan of similar logs arrives at too.
        question = model.identity, template, case.signature, related
        log_odds, shape_id = self._installed.answers.remembered(question, _Answer, ask)
        if log_odds is not None and log_odds >= thresholds.signal and shape_id != case.shape_id:
            log_odds, _ = ask()  # one hostile line does not condemn its family
        return None if log_odds is None else Vote(model.name, log_odds, thresholds)
