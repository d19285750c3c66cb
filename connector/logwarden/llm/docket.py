"""Queues each new kind of event for the LLM, and applies the rulings that it has given."""

from collections.abc import Iterator
from typing import NamedTuple

from logwarden.detect.classifier.scoring import DOUBTFUL, Assessment
from logwarden.detect.findings import excerpt
from logwarden.records import Event, Finding, Ruling, Template, stable_id
from logwarden.state.cases import Case, CaseStore
from logwarden.state.database import Database
from logwarden.triage.decisions import scored_finding


class _Standing(NamedTuple):
    case_id: str
    ruling: Ruling | None
    hostile_shape_id: str | None


class Docket:
    def __init__(self, database: Database) -> None:
        self._cases = CaseStore(database)

    def findings(
        self, events: list[Event], templates: list[Template], assessments: list[Assessment]
    ) -> Iterator[Finding]:
        standings: dict[tuple[str, str, str], _Standing] = {}
        for event, template, assessment in zip(events, templates, assessments, strict=True):
            # A template alone is too wide: Drain3 merges "Accepted" with "Failed".
            get = event.fields.get
            outcome = str(get("event.outcome") or get("http.response.status_code"))
            kind = (template.id, assessment.signature, outcome)
            is_sample = False
            if not (standing := standings.get(kind)):
                case = Case(stable_id(*kind), assessment.score, excerpt(event), _shape_id(event))
                is_sample = self._cases.open(case)
                standing = standings[kind] = self._standing(case.id)
            # Without evidence, a kind is a wide family. A ruling then raises only the shape judged.
            if (
                is_sample
                or assessment.score >= DOUBTFUL
                or (standing.hostile_shape_id and standing.hostile_shape_id == _shape_id(event))
            ):
                yield scored_finding(event, assessment, standing.case_id, standing.ruling)

    def _standing(self, case_id: str) -> _Standing:
        ruling = self._cases.ruling(case_id)
        hostile = ruling is not None and ruling.label == "malicious"
        return _Standing(case_id, ruling, self._cases.shape_id(case_id) if hostile else None)


def _shape_id(event: Event) -> str:
    return stable_id(event.shape)
