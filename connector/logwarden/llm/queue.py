"""Queues each new kind of event for the LLM, and applies the rulings that it has given."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache

from msgspec import json

from logwarden.detect.classifier.scoring import DOUBTFUL, MALICIOUS, Assessment
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.samples import kind_of, sample_of
from logwarden.records import Event, Finding, Template, stable_id
from logwarden.state.cases import Case, CaseStore, Urgency
from logwarden.state.database import Database
from logwarden.triage.decisions import scored_finding

MAX_REMEMBERED = 100_000
REPEATS = 50
"""How many events of a waiting kind, with no evidence against them, its ruling can still raise."""


@dataclass(slots=True)
class _Known:
    case_id: str
    shape_id: str
    repeats_left: int


class VerdictQueue:
    def __init__(self, database: Database, knowledge: Knowledge) -> None:
        self._cases = CaseStore(database)
        self._knowledge = knowledge
        self._known: dict[int, _Known] = {}

    def forget(self) -> None:
        """Call this when cases may have been deleted, or their transaction undone."""
        self._known.clear()

    def findings(
        self, events: list[Event], templates: list[Template], assessments: list[Assessment]
    ) -> Iterator[Finding]:
        if len(self._known) > MAX_REMEMBERED:
            self.forget()
        hostile, ruling_on = self._cases.hostile(), cache(self._cases.ruling)
        noted = self._knowledge.noted_entities if self._knowledge.has_notes else None
        for event, template, assessment in zip(events, templates, assessments, strict=True):
            text, *traits = *kind_of(event, assessment), noted(event) if noted else ""
            key = hash((text or template.id, *traits))
            if (known := self._known.get(key)) is None:
                known = self._known[key] = self._enter(text, traits, event, template, assessment)
            if assessment.score < DOUBTFUL:
                if not (known.repeats_left or known.case_id in hostile):
                    continue
                known.repeats_left = max(0, known.repeats_left - 1)
                # A template is a wide family, so its ruling raises only the shape that was judged.
                if not text and known.shape_id != stable_id(event.shape):
                    continue
            yield scored_finding(event, assessment, known.case_id, ruling_on(known.case_id))

    def _enter(
        self,
        text: str | None,
        traits: list[Hashable],
        event: Event,
        template: Template,
        assessment: Assessment,
    ) -> _Known:
        case_id = stable_id(text or template.id, *traits)
        if stored := self._cases.shape_and_state(case_id):
            shape_id, is_waiting = stored
            return _Known(case_id, shape_id, REPEATS * is_waiting)
        sample, score = sample_of(event, assessment), assessment.score
        case = Case(
            id=case_id,
            priority=score,
            template_id=template.id,
            signature=case_id if text else repr(tuple(traits)),
            shape_id=stable_id(event.shape),
            sample=json.encode(sample),
            activity=sample.activity,
        )
        self._cases.open(case, _urgency(score))
        return _Known(case_id, case.shape_id, REPEATS)


def _urgency(score: float) -> Urgency:
    if score >= MALICIOUS:
        return Urgency.SETTLED
    return Urgency.DECISIVE if score >= DOUBTFUL else Urgency.ROUTINE
