"""Queues each new kind of event for the LLM, and applies the verdicts that it has given."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache

from msgspec import json

from logwarden.core.records import Event, Finding, Template, stable_id
from logwarden.detect.classifier.scoring import DOUBTFUL, MALICIOUS, Assessment
from logwarden.detect.verdicts import scored_finding
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.samples import kind_of, sample_of
from logwarden.store.database import Database
from logwarden.store.llm import EventKind, KindStore, Urgency

MAX_REMEMBERED = 100_000
REPEATS = 50
"""How many events of a waiting kind, with no evidence against them, its verdict can still raise."""


@dataclass(slots=True)
class _Known:
    kind_id: str
    shape_id: str
    repeats_left: int


class VerdictQueue:
    def __init__(self, database: Database, knowledge: Knowledge) -> None:
        self._kinds = KindStore(database)
        self._knowledge = knowledge
        self._known: dict[int, _Known] = {}

    def forget(self) -> None:
        """Call this when kinds may have been deleted, or their transaction undone."""
        self._known.clear()

    def findings(
        self, events: list[Event], templates: list[Template], assessments: list[Assessment]
    ) -> Iterator[Finding]:
        if len(self._known) > MAX_REMEMBERED:
            self.forget()
        hostile, llm_verdict_on = self._kinds.hostile(), cache(self._kinds.llm_verdict)
        noted = self._knowledge.noted_entities if self._knowledge.has_notes else None
        for event, template, assessment in zip(events, templates, assessments, strict=True):
            text, *traits = *kind_of(event, assessment), noted(event) if noted else ""
            key = hash((text or template.id, *traits))
            if (known := self._known.get(key)) is None:
                known = self._known[key] = self._enter(text, traits, event, template, assessment)
            if assessment.score < DOUBTFUL:
                if not (known.repeats_left or known.kind_id in hostile):
                    continue
                known.repeats_left = max(0, known.repeats_left - 1)
                # A template is a wide family, so its verdict raises only the shape that was judged.
                if not text and known.shape_id != stable_id(event.shape):
                    continue
            yield scored_finding(event, assessment, known.kind_id, llm_verdict_on(known.kind_id))

    def _enter(
        self,
        text: str | None,
        traits: list[Hashable],
        event: Event,
        template: Template,
        assessment: Assessment,
    ) -> _Known:
        kind_id = stable_id(text or template.id, *traits)
        if stored := self._kinds.shape_and_state(kind_id):
            shape_id, is_waiting = stored
            return _Known(kind_id, shape_id, REPEATS * is_waiting)
        sample, score = sample_of(event, assessment), assessment.score
        kind = EventKind(
            id=kind_id,
            priority=score,
            template_id=template.id,
            signature=kind_id if text else repr(tuple(traits)),
            shape_id=stable_id(event.shape),
            sample=json.encode(sample),
            activity=sample.activity,
        )
        self._kinds.open(kind, _urgency(score))
        return _Known(kind_id, kind.shape_id, REPEATS)


def _urgency(score: float) -> Urgency:
    if score >= MALICIOUS:
        return Urgency.SETTLED
    return Urgency.DECISIVE if score >= DOUBTFUL else Urgency.ROUTINE
