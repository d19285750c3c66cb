"""Scans files into a folder of results. Every scan starts with fresh state."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.json import Encoder

from logwarden.core.clock import as_iso
from logwarden.core.display import counted
from logwarden.core.failures import failure_of
from logwarden.core.records import DetectorInfo, Event, Fields, Verdict
from logwarden.core.redaction import redacted
from logwarden.core.settings import Settings
from logwarden.correlate.alerts import own_verdict
from logwarden.detect.coverage import Coverage
from logwarden.detect.other_tools import as_reported
from logwarden.detect.verdicts import SCORING_DETECTORS, verdict_of
from logwarden.inputs.files import FileInput
from logwarden.outputs.folder import (
    FolderOutput,
    not_read_in,
    refuse_to_overwrite,
    set_evaluation_aside,
)
from logwarden.outputs.reports import Overview, render_report
from logwarden.runtime.analysis import Batch, parse_all
from logwarden.runtime.pipeline import Pipeline
from logwarden.runtime.reader import read_ahead
from logwarden.store.database import Database
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.findings import FindingStore
from logwarden.store.llm import KindStore

_RANK = {"benign": 0, "suspicious": 1, "malicious": 2}


class VerdictLog:
    """Events wait on disk, because a later burst or verdict can change an earlier verdict."""

    def __init__(self, database: Database, dead_letters: DeadLetters) -> None:
        self._database = database
        self._dead_letters = dead_letters
        database.sql.execute("CREATE TABLE verdicts (file, ref, score, fields)")
        database.sql.execute("CREATE INDEX verdicts_by_file ON verdicts (file)")

    def add(self, file: int, events: list[Event], scores: Iterable[float]) -> None:
        """`file` is the file's place among the arguments, which is not the order of reading."""
        rows = []
        for event, score in zip(events, scores, strict=True):
            try:
                rows.append((file, event.ref, score, msgspec.json.encode(shown_fields(event))))
            except Exception as error:
                self._dead_letters.add([failure_of(event.ref, "output", error)])
        with self._database.transaction():
            self._database.sql.executemany("INSERT INTO verdicts VALUES (?, ?, ?, ?)", rows)

    def write(self, path: Path, detectors: Mapping[str, DetectorInfo]) -> None:
        database = self._database
        with path.open("wb") as file, database.transaction():
            FindingStore(database).index_by_event()
            query = "SELECT ref, score, fields FROM verdicts ORDER BY file, rowid"
            for ref, score, fields in database.sql.execute(query):
                verdict = msgspec.structs.asdict(final_verdict(ref, score, database, detectors))
                line = verdict | {"ref": ref, "fields": msgspec.Raw(fields)}
                file.write(msgspec.json.encode(line) + b"\n")


def shown_fields(event: Event) -> Fields:
    return redacted(event).fields | {"@timestamp": as_iso(event.time)}


def final_verdict(
    ref: str, score: float, database: Database, detectors: Mapping[str, DetectorInfo]
) -> Verdict:
    """The gravest of the classifier's verdict and those of the alerts that the event supports."""
    verdicts, scored = [], verdict_of(score, None)
    findings = FindingStore(database).of_event(ref)
    if any(each.entity in detectors for each in findings):  # filed under an exception
        scored = Verdict("benign", score, "exception")
    for finding in findings:
        detector = detectors.get(finding.detector)
        if finding.detector in SCORING_DETECTORS:
            scored = verdict_of(finding.score, KindStore(database).llm_verdict(finding.kind_id))
        elif detector and finding.fired_at is not None:
            verdicts.append(own_verdict(as_reported(detector, finding.entity), finding))
    return max([scored, *verdicts], key=lambda verdict: _RANK[verdict.label])


@dataclass
class Summary:
    events: int
    skipped: int
    failed: int
    undated: int
    alerts: int
    incidents: int
    llm_calls: int
    llm_unjudged: int
    oversized: int
    excepted: int
    unreadable_files: list[str]
    coverage: list[Coverage]


def read_files(paths: Sequence[Path], settings: Settings) -> Iterator[Batch]:
    source = FileInput(paths, settings)
    if source.suits_another_process:
        return read_ahead(source, settings)
    return parse_all(source, settings)


def scan_files(
    paths: Sequence[Path],
    out: Path,
    settings: Settings,
    *,
    with_verdicts: bool = False,
    note: str = "",
    on_progress: Callable[[int], None] = lambda events: None,
) -> tuple[Summary, Overview]:
    out.mkdir(parents=True, exist_ok=True)
    refuse_to_overwrite(paths, out)
    batches = read_files(paths, settings)
    with Database() as database:
        pipeline = Pipeline(settings, database)
        verdicts = VerdictLog(database, pipeline.dead_letters) if with_verdicts else None

        for batch in batches:
            done = pipeline.detect(batch)
            if verdicts:
                verdicts.add(batch.position, done.events, (each.score for each in done.assessments))
            on_progress(batch.records)
        counts = batch.counts
        pipeline.check_models_fit()
        pipeline.finish()

        with FolderOutput(out) as output:
            pipeline.deliver(output)
        if verdicts:
            verdicts.write(out / "verdicts.ndjson", pipeline.policy.alerting)
        else:
            (out / "verdicts.ndjson").unlink(missing_ok=True)  # an earlier scan's would mislead
        letters = [letter._asdict() for letter in pipeline.dead_letters.all()]
        if letters:
            (out / "dead_letters.ndjson").write_bytes(Encoder().encode_lines(letters))
        else:
            (out / "dead_letters.ndjson").unlink(missing_ok=True)
        summary = Summary(
            events=pipeline.events,
            skipped=counts.skipped,
            failed=pipeline.dead_letters.failed,
            undated=counts.undated,
            alerts=output.counts["alerts"],
            incidents=output.counts["incidents"],
            llm_calls=pipeline.judge.calls if pipeline.judge else 0,
            llm_unjudged=pipeline.judge.waiting() if pipeline.judge else 0,
            oversized=counts.oversized,
            excepted=sum(
                FindingStore(database).count_events(e.id) for e in pipeline.policy.exceptions
            ),
            unreadable_files=list(counts.unread),
            coverage=pipeline.coverage(),
        )
    set_evaluation_aside(out)
    (out / "summary.json").write_bytes(msgspec.json.format(msgspec.json.encode(summary)) + b"\n")
    note = f"{counted(summary.events, 'event')} read. {note}"
    page = render_report(
        output.overview, "html", settings.templates_dir, note, not_read_in(out), summary.coverage
    )
    (out / "report.html").write_text(page, "utf-8")
    return summary, output.overview
