"""Dry runs on fresh state: every stage's view of one event, and the alerts under other rules."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from logwarden.core.decoding import load_json
from logwarden.core.errors import InputError
from logwarden.core.records import SECOND, Alert, Document
from logwarden.core.redaction import redacted
from logwarden.core.settings import Settings
from logwarden.detect.classifier.scoring import SUSPICIOUS, Assessment
from logwarden.detect.other_tools import as_reported
from logwarden.detect.sigma.rules import Rule, RuleSet
from logwarden.runtime.analysis import Batch, parse_all
from logwarden.runtime.pipeline import Pipeline
from logwarden.runtime.scan import final_verdict, read_files, shown_fields
from logwarden.store.alerts import AlertStore
from logwarden.store.database import Database
from logwarden.store.findings import FindingStore
from logwarden.store.llm import KindStore
lazy from logwarden.cluster.client import Cluster
lazy from logwarden.inputs.indices import IndexInput, unread_by_time

_REF = "the given line"

Row = tuple[str, str]


def explain_event(line: str, settings: Settings) -> Iterator[Row]:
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
    pipeline.correlate()
    pipeline.readings.apply_to_all([event])

    yield from _stage("Fields", [f"{k} = {v}" for k, v in sorted(shown_fields(event).items())])
    yield "Shape", redacted(event).shape
    yield "Template", template.text
    if "message" in event.fields and (reading := pipeline.readings.of(event)):
        where = f"To confirm or correct this, edit {pipeline.readings.path}"
        yield from _stage("Reading", [reading.pattern, reading.summary, where])
    rule_set = pipeline.policy.rule_set
    matches = [
        text for rule in pipeline.policy.sigma.matches(event) for text in _uses(rule, rule_set)
    ]
    yield from _stage("Rules", matches or ["none matched"])
    yield from _stage("LightGBM", _reasons(assessment))
    with database.transaction():
        findings = FindingStore(database).of_event(_REF)
        llm_verdict = next(
            filter(None, (KindStore(database).llm_verdict(f.kind_id) for f in findings)), None
        )
        verdict = final_verdict(_REF, assessment.score, database, pipeline.policy.alerting)
    said = llm_verdict and [
        f"{llm_verdict.label}, score {llm_verdict.score:.3f}",
        llm_verdict.explanation,
    ]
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
        document = load_json(line)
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


def from_files(paths: Sequence[Path], settings: Settings) -> Iterator[Batch]:
    return _whole(read_files(paths, settings))


def from_cluster(start: int, end: int, settings: Settings) -> Iterator[Batch]:
    for text in unread_by_time(Cluster(settings.elasticsearch), settings.index, start):
        logging.getLogger(__name__).warning("%s", text)
    return _whole(parse_all(IndexInput(settings, start, end), settings))


def _whole(batches: Iterator[Batch]) -> Iterator[Batch]:
    for batch in batches:
        if batch.counts.unread:
            raise InputError(f"Not everything could be read: {' '.join(batch.counts.unread)}")
        yield batch


def alerts_under(variants: Sequence[Settings], batches: Iterator[Batch]) -> list[list[Alert]]:
    """The alerts that the same events raise under each variant of the settings."""
    with ExitStack() as stack:
        pipelines = [
            Pipeline(each.without_llm(), stack.enter_context(Database())) for each in variants
        ]
        for batch in batches:
            for pipeline in pipelines:
                # Each gets its own fields, because detectors write their notes there.
                own = [replace(event, fields={**event.fields}) for event in batch.events]
                pipeline.detect(Batch(own, failures=[*batch.failures]))
        for pipeline in pipelines:
            pipeline.finish()
            pipeline.correlate()
        return [AlertStore(pipeline.database).all() for pipeline in pipelines]
