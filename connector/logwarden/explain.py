"""Every stage's view of one event."""

from collections.abc import Iterator

from logwarden.detect.classifier.scoring import SUSPICIOUS, Assessment
from logwarden.detect.other_tools import as_reported
from logwarden.detect.sigma.rules import Rule, RuleSet
from logwarden.errors import InputError
from logwarden.normalize.redaction import redacted
from logwarden.outputs.verdicts import final_verdict, shown_fields
from logwarden.pipeline import Pipeline
from logwarden.records import SECOND, Document
from logwarden.settings import Settings
from logwarden.state.cases import CaseStore
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore
from logwarden.text import lenient_json

_REF = "the given line"

Row = tuple[str, str]


def explain(line: str, settings: Settings) -> Iterator[Row]:
    """The event goes through the real pipeline, alone, on fresh state."""
    with Database() as database:
        yield from _stages(line, settings, database)


def _stages(line: str, settings: Settings, database: Database) -> Iterator[Row]:
    pipeline = Pipeline(settings, database)
    batch = pipeline.process([(_REF, record_of(line))])
    if failures := pipeline.dead_letters.all():
        raise InputError(f"It failed in {failures[0].stage}: {failures[0].cause}")
    if not batch.events:
        raise InputError("That is not an event.")
    (event,), (template,), (assessment,) = batch
    pipeline.finish()
    pipeline.settle()

    yield from _stage("Fields", [f"{k} = {v}" for k, v in sorted(shown_fields(event).items())])
    yield "Shape", redacted(event).shape
    yield "Template", template.text
    rule_set = pipeline.policy.rule_set
    matches = [
        text for rule in pipeline.policy.sigma.matches(event) for text in _uses(rule, rule_set)
    ]
    yield from _stage("Rules", matches or ["none matched"])
    yield from _stage("LightGBM", _reasons(assessment))
    with database.transaction():
        findings = FindingStore(database).of_event(_REF)
        ruling = next(filter(None, (CaseStore(database).ruling(f.case_id) for f in findings)), None)
        verdict = final_verdict(_REF, assessment.score, database, pipeline.policy.alerting)
    said = ruling and [f"{ruling.label}, score {ruling.score:.3f}", ruling.explanation]
    yield from _stage("LLM", list(filter(None, said or ["gave no verdict"])))
    yield "Verdict", f"{verdict.label}, by {verdict.by}"
    detectors = pipeline.policy.alerting
    fired = [f for f in findings if f.fired_at is not None and f.detector in detectors]
    none = "none: no rule fires on this event alone, and it is not judged hostile"
    names = {as_reported(detectors[each.detector], each.entity).name for each in fired}
    yield from _stage("Alerts", sorted(names) or [none])


def record_of(line: str) -> str | Document:
    if not line.strip():
        raise InputError("The line is empty.")
    try:
        document = lenient_json.loads(line)
    except ValueError:
        return line.strip()
    return document if isinstance(document, dict) else line.strip()


def _stage(name: str, lines: list[str]) -> Iterator[Row]:
    return ((name if position == 0 else "", line) for position, line in enumerate(lines))


def _uses(rule: Rule, rule_set: RuleSet) -> Iterator[str]:
    detector = rule.detector
    if detector.id not in rule_set.silent:
        yield f"{detector.name} ({detector.severity.name.lower()})"
    for each in rule_set.correlations.values():
        if any(step.rule_id == detector.id for step in each.steps):
            needs = f"{each.kind.replace('_', ' ')} of {each.threshold:g}"
            window = f"{each.timespan // SECOND} s per {', '.join(each.group_by) or 'source'}"
            yield f"{detector.name}: counts towards {each.detector.name} ({needs} in {window})"


def _reasons(assessment: Assessment) -> list[str]:
    reasons = [
        f"{weight:+.2f}  {indicator.says}, in {assessment.field}"
        for indicator, weight in assessment.reasons
    ]
    score = f"score {assessment.score:.3f} (alerts from {SUSPICIOUS})"
    return [score, *(reasons or ["no evidence of attack"])]
