"""One verdict for each event of a scan, in input order."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from logwarden.normalize.clock import as_iso
from logwarden.records import Detector, Event, Fields, Verdict
from logwarden.state.cases import CaseStore
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore
from logwarden.text.secrets import redact
from logwarden.triage.alerts import rule_verdict
from logwarden.triage.decisions import verdict_of

_RANK = {"benign": 0, "suspicious": 1, "malicious": 2}


class VerdictLog:
    """Events wait on disk, because a later burst or ruling can change an earlier verdict."""

    def __init__(self) -> None:
        self._spool = TemporaryFile()  # noqa: SIM115 (closed by `write`)

    def add(self, event: Event, score: float) -> None:
        self._spool.write(msgspec.json.encode((event.ref, score, shown_fields(event))) + b"\n")

    def write(self, path: Path, database: Database, detectors: Mapping[str, Detector]) -> None:
        decode = msgspec.json.Decoder(tuple[str, float, msgspec.Raw]).decode
        with self._spool, path.open("wb") as file, database.transaction():
            FindingStore(database).index_by_event()
            self._spool.seek(0)
            for ref, score, fields in map(decode, self._spool):
                verdict = final_verdict(ref, score, database, detectors)
                line = {**msgspec.structs.asdict(verdict), "ref": ref, "fields": fields}
                file.write(msgspec.json.encode(line) + b"\n")


def shown_fields(event: Event) -> Fields:
    fields = event.fields | {"@timestamp": as_iso(event.time)}
    return {name: redact(value) if type(value) is str else value for name, value in fields.items()}


def final_verdict(
    ref: str, score: float, database: Database, detectors: Mapping[str, Detector]
) -> Verdict:
    """The gravest of the classifier's verdict and those of the alerts that the event supports."""

    def verdicts() -> Iterator[Verdict]:
        ruling = None
        for finding in FindingStore(database).of_event(ref):
            ruling = ruling or CaseStore(database).ruling(finding.case_id)
            detector = detectors.get(finding.detector)
            if detector and detector.by == "sigma" and finding.fired_at is not None:
                yield rule_verdict(detector)
        yield verdict_of(score, ruling)

    return max(verdicts(), key=lambda verdict: (_RANK[verdict.label], verdict.by != "sigma"))
