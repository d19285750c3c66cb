"""Runs a model from `logwarden train` as a detector, beside the rules and the classifier."""

import logging
import time
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import cast

import numpy as np
from msgspec import json

from logwarden.core.model_card import EVIDENCE, GRAPH, LLM, Sessions, read_card
from logwarden.core.records import DetectorInfo, Event, Finding, Severity, stable_id
from logwarden.core.secrets import redact
from logwarden.core.settings import Settings
from logwarden.detect.classifier.scoring import SUSPICIOUS
from logwarden.detect.findings import entity_key, finding_of
from logwarden.parsers.normalizer import refs_of
from logwarden.research.models.base import (
    EventModel,
    Item,
    LinkModel,
    Scores,
    SessionModel,
    load_model,
)

log = logging.getLogger(__name__)


class TrainedModel:
    def __init__(self, folder: Path, source: str | None) -> None:
        self.model = load_model(folder)
        self.sessions = read_card(folder).sessions or Sessions()
        self.detector = DetectorInfo(
            id=f"model-{(name := folder.resolve().name)}",
            name=f"Flagged by the model {name}",
            description="",
            severity=Severity.MEDIUM,
            by=f"model:{name}",
        )
        self.waits_for_sessions = (
            isinstance(self.model, SessionModel) and not self.model.is_of_single_events
        )
        self._refs = refs_of(source) if source else None
        self._key_of = self.sessions.key_function()
        self._arrivals = count(time.time_ns())
        self._has_seen = self._has_fitted = False

    @property
    def describes(self) -> list[DetectorInfo]:
        return [self.detector]

    @property
    def misfit(self) -> str | None:
        """A message that says why, if the model could score none of the events so far."""
        if self._has_fitted or not self._has_seen:
            return None
        needs = self.model.needs
        if self.waits_for_sessions:
            needs = f"a session key in {self.sessions.pattern or self.sessions.field}"
        return f"{self.detector.by} fits none of the events. It needs {needs}."

    def findings(self, events: list[Event]) -> list[Finding]:
        if self._refs:
            events = [event for event in events if self._refs.match(event.ref)]
        if not events:
            return []
        found = list(
            self._session_steps(events) if self.waits_for_sessions else self._flagged(events)
        )
        is_first, self._has_seen = not self._has_seen, True
        if is_first and self.misfit:
            log.warning("So far, %s", self.misfit)
        return found

    def judge_sessions(
        self, sessions: Sequence[list[Finding]]
    ) -> Iterator[tuple[float, Finding, str] | None]:
        """For each session, None if it is normal, or else its score, key event and reason."""
        assert isinstance(self.model, SessionModel)
        owned = [
            [(finding, step) for finding in session for step in json.decode(finding.value)]
            for session in sessions
        ]
        steps = [[step for _, step in session] for session in owned]
        for index, score in enumerate(self._rescaled(self.model.score_sessions(steps))):
            if score >= SUSPICIOUS:
                position, reason = self.model.reason(steps[index])
                yield float(score), owned[index][position][0], reason
            else:
                yield None

    def _flagged(self, events: list[Event]) -> Iterator[Finding]:
        scores = self._rescaled(self.model.scores([Item("", [event], False) for event in events]))
        self._has_fitted |= not np.isnan(scores).all()
        indices = np.flatnonzero(scores >= SUSPICIOUS)
        flagged = [events[index] for index in indices]
        reasons = self._reasons(flagged) if flagged else []
        for event, score, reason in zip(flagged, scores[indices], reasons, strict=True):
            finding = finding_of(event, self.detector.id)
            finding.fired_at, finding.score = event.time, float(score)
            finding.reason = redact(reason)
            yield finding

    def _reasons(self, events: list[Event]) -> list[str]:
        if isinstance(self.model, EventModel):
            return self.model.reasons(events)
        assert isinstance(self.model, SessionModel)
        return [self.model.reason(self.model.steps(event))[1] for event in events]

    def _session_steps(self, events: list[Event]) -> Iterator[Finding]:
        """Store each event's steps as a finding, so that an open session survives a restart."""
        assert isinstance(self.model, SessionModel)
        for event in events:
            if key := self._key_of(event):
                self._has_fitted = True
                # The key is hashed, because it can be a secret such as a session token.
                entity = entity_key([("session", stable_id(key))])
                finding = finding_of(event, self.detector.id, entity)
                finding.value = json.encode(self.model.steps(event)).decode()
                # Many logs give only whole seconds, so `weight`, which only correlations need,
                # holds the order of arrival. An event that is read again keeps its first value.
                finding.weight = next(self._arrivals)
                yield finding

    def _rescaled(self, scores: Scores) -> Scores:
        """Rescale scores so that the model's threshold maps to the classifier's."""
        return np.interp(scores, [0, self.model.threshold, 1], [0, SUSPICIOUS, 1])


def trained_models(settings: Settings) -> list[TrainedModel]:
    return [
        TrainedModel(folder, source)
        for folder, source in _configured_folders(settings)
        if read_card(folder).kind not in (EVIDENCE, GRAPH, LLM)
    ]


def link_model(settings: Settings) -> LinkModel | None:
    """The first configured graph model. Incidents span sources, so its `source` is ignored."""
    graphs = (
        load_model(it) for it, _ in _configured_folders(settings) if read_card(it).kind == GRAPH
    )
    return cast(LinkModel | None, next(graphs, None))


def _configured_folders(settings: Settings) -> Iterator[tuple[Path, str | None]]:
    yield from ((each.model_dir, each.source) for each in settings.models)
    if settings.model_dir:
        yield settings.model_dir, None
