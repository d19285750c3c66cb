"""Files in, a folder of results out. Every scan starts with fresh state."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from msgspec.json import Encoder

from logwarden.outputs.folder import (
    FolderOutput,
    not_read_in,
    refuse_to_overwrite,
    set_evaluation_aside,
)
from logwarden.outputs.reports.overview import Overview
from logwarden.outputs.reports.pages import page as rendered
from logwarden.outputs.verdicts import VerdictLog
from logwarden.pipeline import Pipeline
from logwarden.settings import Settings
from logwarden.sources.file_set import pages_of_files
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore
from logwarden.text.display import counted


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


def scan(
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
    pages = pages_of_files(paths, settings)
    with Database() as database:
        pipeline = Pipeline(settings, database)
        verdicts = VerdictLog(database, pipeline.dead_letters) if with_verdicts else None

        for page in pages:
            batch = pipeline.detect_page(page)
            if verdicts:
                verdicts.add(page.place, batch.events, (each.score for each in batch.assessments))
            on_progress(page.records)
        tally = page.tally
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
            skipped=tally.skipped,
            failed=pipeline.dead_letters.failed,
            undated=tally.undated,
            alerts=output.counts["alerts"],
            incidents=output.counts["incidents"],
            llm_calls=pipeline.judge.calls if pipeline.judge else 0,
            llm_unjudged=pipeline.judge.waiting() if pipeline.judge else 0,
            oversized=tally.oversized,
            excepted=sum(
                FindingStore(database).count_events(e.id) for e in pipeline.policy.exceptions
            ),
            unreadable_files=list(tally.unread),
        )
    set_evaluation_aside(out)
    (out / "summary.json").write_text(json.dumps(asdict(summary), indent=2) + "\n")
    note = f"{counted(summary.events, 'event')} read. {note}"
    (out / "report.html").write_text(
        rendered(output.overview, "html", settings.templates_dir, note, not_read_in(out)), "utf-8"
    )
    return summary, output.overview
