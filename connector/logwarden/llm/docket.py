"""Queues each new kind of event for the LLM, and applies the rulings that it has given."""

from collections.abc import Iterator
from functools import cache

from msgspec import json

from logwarden.detect.classifier.scoring import DOUBTFUL, SUSPICIOUS, Assessment
from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.llm.knowledge import Knowledge
from logwarden.llm.samples import sample_of
from logwarden.records import Event, Finding, Template, stable_id
from logwarden.state.cases import Case, CaseStore
from logwarden.state.database import Database
from logwarden.triage.decisions import scored_finding

MAX_REMEMBERED = 100_000
NEIGHBOURS = 2
_NEIGHBOURHOOD = 50


class Docket:
    def __init__(self, database: Database, knowledge: Knowledge) -> None:
        self._cases = CaseStore(database)
        self._knowledge = knowledge
        self._case_ids: dict[tuple[str, str, object, str], str] = {}

    def forget(self) -> None:
        """For when cases may have been deleted, or their transaction undone."""
        self._case_ids.clear()

    def findings(
        self,
        events: list[Event],
        templates: list[Template],
        assessments: list[Assessment],
        sigma: SigmaEngine,
    ) -> Iterator[Finding]:
        if len(self._case_ids) > MAX_REMEMBERED:
            self.forget()
        hostile, ruling_on = self._cases.hostile_shapes(), cache(self._cases.ruling)
        noted = self._knowledge.noted_entities if self._knowledge.has_notes else None
        for place, event in enumerate(events):
            template, assessment = templates[place], assessments[place]
            entities = noted(event) if noted else ""
            kind = template.id, assessment.signature, outcome_of(event), entities
            is_sample = False
            if (case_id := self._case_ids.get(kind)) is None:
                case_id = self._case_ids[kind] = stable_id(*kind)
                if is_sample := not self._cases.exists(case_id):
                    rules = [rule.detector.name for rule in sigma.matches(event)]
                    before = _neighbours(events, assessments, place)
                    sample = json.encode(sample_of(event, template, assessment, rules, before))
                    about = template.id, repr(kind[1:]), stable_id(event.shape)
                    self._cases.open(Case(case_id, assessment.score, *about, sample))
            # Without evidence, a kind is a wide family. A ruling then raises only the shape judged.
            if (
                is_sample
                or assessment.score >= DOUBTFUL
                or (case_id in hostile and hostile[case_id] == stable_id(event.shape))
            ):
                yield scored_finding(event, assessment, case_id, ruling_on(case_id))


def outcome_of(event: Event) -> str:
    """A template alone is too wide a kind: Drain3 merges "Accepted" with "Failed"."""
    return str(event.fields.get("http.response.status_code") or event.fields.get("event.outcome"))


def _neighbours(events: list[Event], assessments: list[Assessment], place: int) -> list[Event]:
    """What the same host logged just before, less anything that might sway the model."""
    if assessments[place].score >= SUSPICIOUS:  # the one case in which an answer can hide an alert
        return []
    host = events[place].fields.get("host.name")
    return [
        events[other]
        for other in range(max(0, place - _NEIGHBOURHOOD), place)
        if events[other].fields.get("host.name") == host
        and not assessments[other].addresses_a_model
    ][-NEIGHBOURS:]
