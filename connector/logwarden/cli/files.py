"""Commands that read files or one line, and need no cluster."""

import os
from pathlib import Path

import click

from logwarden.cli.options import DETECTION, OUT_FOLDER, READING, with_settings
from logwarden.core.errors import InputError
lazy from logwarden.cli.console import (
    print_incidents,
    print_table,
    print_unwatched,
    progress_bar,
    totals,
)
lazy from logwarden.core.display import counted
lazy from logwarden.core.settings import Settings
lazy from logwarden.runtime.demo import NOTE, write_sample
lazy from logwarden.runtime.explain import explain_event
lazy from logwarden.runtime.scan import scan_files


@click.command()
@click.argument("line")
@with_settings(*DETECTION, *READING)
def explain(settings: Settings, line: str) -> None:
    """Show what each stage makes of one log line or JSON document."""
    print_table(explain_event(os.fsencode(line).decode(errors="replace"), settings))


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--out", required=True, type=OUT_FOLDER, help="The folder for the results.")
@click.option("--verdicts", is_flag=True, help="Also write a verdict for every event.")
@with_settings(*DETECTION, *READING)
def scan(settings: Settings, files: tuple[Path, ...], out: Path, verdicts: bool) -> None:
    """Scan log files, JSON, CSV, or .evtx files and their folders. Use - for standard input."""
    _scan(list(files), out, settings, with_verdicts=verdicts)


@click.command()
@click.option("--out", type=OUT_FOLDER, default="logwarden-demo", show_default=True)
@with_settings()
def demo(settings: Settings, out: Path) -> None:
    """Scan a generated sample that has one intrusion in it."""
    click.echo(f"{NOTE}\n")
    _scan([write_sample(out)], out, settings.without_llm(), note=NOTE)


def _scan(
    files: list[Path], out: Path, settings: Settings, with_verdicts: bool = False, note: str = ""
) -> None:
    with progress_bar(stays=False) as bar:
        task = bar.add_task("", total=None)
        summary, overview = scan_files(
            files,
            out,
            settings,
            with_verdicts=with_verdicts,
            note=note,
            on_progress=lambda events: bar.advance(task, events),
        )
    print_incidents(overview)
    click.echo(
        totals(summary.events, summary.skipped, summary.failed, summary.alerts, summary.incidents)
    )
    print_unwatched(summary.coverage)
    if summary.undated:
        undated = counted(summary.undated, "event")
        click.echo(
            f"{undated} had no readable time, and took the previous event's or today's date."
        )
    if summary.failed:
        click.echo(f"The events that failed are listed in {out / 'dead_letters.ndjson'}.")
    if summary.excepted:
        click.echo(f"Exceptions applied to {counted(summary.excepted, 'event')}.")
    click.echo(f"Report: {out / 'report.html'}")
    if summary.unreadable_files:
        raise InputError(f"{counted(len(summary.unreadable_files), 'file')} could not be read.")
