"""Files in, a folder of results out. Every scan starts with fresh state."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from logwarden.errors import InputError
from logwarden.llm.judge import available_judge
from logwarden.normalize.events import Skips
from logwarden.outputs.folder import FolderOutput
from logwarden.outputs.report import Overview, render_report
from logwarden.outputs.verdicts import VerdictLog
from logwarden.pipeline import Pipeline
from logwarden.records import Raw
from logwarden.settings import Settings
from logwarden.sources.files import read_file
from logwarden.state.database import Database
from logwarden.text.display import counted

log = logging.getLogger(__name__)

BATCH_SIZE = 5000


@dataclass
class Summary:
    events: int
    skipped: int
    undated: int
    alerts: int
    incidents: int
    llm_calls: int
    unreadable_files: list[str]


def scan(
    paths: Iterable[Path],
    out: Path,
    settings: Settings,
    *,
    with_verdicts: bool = False,
    note: str = "",
    on_progress: Callable[[int], None] = lambda events: None,
) -> tuple[Summary, Overview]:
    out.mkdir(parents=True, exist_ok=True)
    database = Database()
    judge = available_judge(settings, database)
    pipeline = Pipeline(settings, database, with_llm=judge is not None)
    verdicts = VerdictLog() if with_verdicts else None
    unreadable: list[str] = []

    records = _read_all(paths, pipeline.normalizer.skips, unreadable)
    while raw := list(islice(records, BATCH_SIZE)):
        batch = pipeline.process(raw)
        if verdicts:
            for event, assessment in zip(batch.events, batch.assessments, strict=True):
                verdicts.add(event, assessment.score)
        on_progress(len(raw))
    if judge:
        judge.work_within_budget()

    with FolderOutput(out) as output:
        pipeline.deliver(output)
    if verdicts:
        verdicts.write(out / "verdicts.ndjson", database, pipeline.triage.alerting)
    else:
        (out / "verdicts.ndjson").unlink(missing_ok=True)  # an earlier scan's would mislead
    summary = Summary(
        events=pipeline.events,
        skipped=pipeline.normalizer.skips.count,
        undated=pipeline.normalizer.undated,
        alerts=output.counts["alerts"],
        incidents=output.counts["incidents"],
        llm_calls=judge.calls if judge else 0,
        unreadable_files=unreadable,
    )
    (out / "summary.json").write_text(json.dumps(asdict(summary), indent=2) + "\n")
    note = f"{counted(summary.events, 'event')} read. {note}"
    (out / "report.html").write_text(render_report(output.overview, "html", note), "utf-8")
    return summary, output.overview


def _read_all(paths: Iterable[Path], skips: Skips, unreadable: list[str]) -> Iterator[Raw]:
    """A file that cannot be read does not stop the others, and one named twice is read once."""
    for path in {path.resolve(): path for path in paths}.values():
        try:
            skipped_before = skips.count
            records = read_file(path, skips)
            if first := next(records, None):
                yield first
                yield from records
            elif skips.count == skipped_before:
                log.warning("%s is empty.", path)
        except InputError as error:
            log.error("%s", error)
            unreadable.append(str(path))
