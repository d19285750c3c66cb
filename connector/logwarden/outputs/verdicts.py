"""One verdict for each event of a scan, in input order."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from logwarden.detect.other_tools import as_reported
from logwarden.failures import failure_of
from logwarden.normalize.clock import as_iso
from logwarden.normalize.redaction import redacted
from logwarden.records import Detector, Event, Fields, Verdict
from logwarden.state.cases import CaseStore
from logwarden.state.database import Database
from logwarden.state.dead_letters import DeadLetters
from logwarden.state.findings import FindingStore
from logwarden.triage.alerts import own_verdict
from logwarden.triage.decisions import SCORING_DETECTORS, verdict_of

_RANK = {"benign": 0, "suspicious": 1, "malicious": 2}


class VerdictLog:
    """Events wait on disk, because a later burst or ruling can change an earlier verdict."""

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

    def write(self, path: Path, detectors: Mapping[str, Detector]) -> None:
        database = self._database
        with path.open("wb") as file, database.transaction():
            FindingStore(database).index_by_event()
            query = "SELECT ref, score, fields FROM verdicts ORDER BY file, rowid"
            for ref, score, fields in database.sql.execute(query):
                verdict = asdict(final_verdict(ref, score, database, detectors))
                line = verdict | {"ref": ref, "fields": msgspec.Raw(fields)}
                file.write(msgspec.json.encode(line) + b"\n")


def shown_fields(event: Event) -> Fields:
    return redacted(event).fields | {"@timestamp": as_iso(event.time)}


def final_verdict(
    ref: str, score: float, database: Database, detectors: Mapping[str, Detector]
) -> Verdict:
    """The gravest of the classifier's verdict and those of the alerts that the event supports."""
    verdicts, scored = [], verdict_of(score, None)
    findings = FindingStore(database).of_event(ref)
    if any(each.entity in detectors for each in findings):  # filed under an exception
        scored = Verdict("benign", score, "exception")
    for finding in findings:
        detector = detectors.get(finding.detector)
        if finding.detector in SCORING_DETECTORS:
            scored = verdict_of(finding.score, CaseStore(database).ruling(finding.case_id))
        elif detector and finding.fired_at is not None:
            verdicts.append(own_verdict(as_reported(detector, finding.entity), finding))
    return max([scored, *verdicts], key=lambda verdict: _RANK[verdict.label])
