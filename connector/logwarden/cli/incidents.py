"""Commands for the analyst: reading incidents, recording decisions and exporting reports."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import click

from logwarden.cli.options import choosing_incidents, with_settings
from logwarden.core.display import counted
from logwarden.core.errors import UsageError
lazy from logwarden.cli.console import print_incident, print_incidents
lazy from logwarden.cluster.client import Cluster
lazy from logwarden.core.clock import as_iso, now
lazy from logwarden.core.records import Document
lazy from logwarden.core.settings import Settings
lazy from logwarden.outputs import exports, reports
lazy from logwarden.outputs.folder import coverage_in, not_read_in
lazy from logwarden.outputs.reports import Overview
lazy from logwarden.runtime.daemon.coverage import read_coverage
lazy from logwarden.runtime.feedback import Decision, narrowest_exceptions, record

_FORMATS = ("html", "md", "markdown", "pdf", "json", "csv", "stix")


@click.command()
@click.option("--all", "with_closed", is_flag=True, help="Closed ones too.")
@click.option("--limit", type=click.IntRange(1), default=30, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="For scripts: whole documents, all of them.")
@with_settings()
@choosing_incidents
def incidents(
    settings: Settings,
    incidents: Iterator[Document],
    with_closed: bool,
    limit: int,
    as_json: bool,
) -> None:
    """List the open incidents, riskiest first, or show one."""
    is_named = click.get_current_context().params["incident_id"]
    if not (with_closed or is_named):
        incidents = (each for each in incidents if each["logwarden"]["status"] != "closed")
    if as_json:
        for part in exports.as_json(incidents):
            click.echo(part, nl=False)
    elif is_named:
        print_incident(next(incidents))
    elif (overview := Overview(incidents, limit)).total:
        print_incidents(overview, limit)
    else:
        click.echo(f"No {'' if with_closed else 'open '}incidents.")


@click.command()
@click.argument("id")
@click.option("--close/--reopen", "close", default=None, help="A closed incident no longer grows.")
@click.option(
    "--true-positive/--false-positive",
    "is_attack",
    default=None,
    help="Also used to retrain the classifier.",
)
@click.option("--note", metavar="TEXT", help="Added to any earlier notes.")
@with_settings()
def feedback(
    settings: Settings, id: str, close: bool | None, is_attack: bool | None, note: str | None
) -> None:
    """Record a decision about an incident and all its alerts, or about one alert."""
    if close is None and is_attack is None and not note:
        raise UsageError("Give --close, --reopen, --true-positive, --false-positive or --note.")
    decision = Decision(
        status=None if close is None else "closed" if close else "open",
        label=None if is_attack is None else "true_positive" if is_attack else "false_positive",
        note=note,
    )
    subject, alerts = record(id, decision, settings)
    click.echo(f"Recorded on {subject} ({counted(len(alerts), 'alert')}).", err=True)
    if is_attack is False and (entries := narrowest_exceptions(alerts, note)):
        where = settings.exceptions or "a file of exceptions"
        click.echo(f"To hide all that meets these conditions, add to {where}:\n", err=True)
        click.echo(entries, nl=False)


@click.command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="By default that of --out's extension, or else html.",
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="A file to write.")
@with_settings("templates_dir")
@choosing_incidents
def report(
    settings: Settings, incidents: Iterator[Document], format_name: str | None, out: Path | None
) -> None:
    """Export one incident, or all that were active in a date range."""
    extensions = [suffix[1:].lower() for suffix in out.suffixes] if out else []
    named = "stix" if "stix" in extensions else "".join(extensions[-1:])
    format_name = format_name or (named if named in _FORMATS else "html")
    if format_name == "pdf" and not out and sys.stdout.isatty():
        raise UsageError("A PDF needs a file. Name one with --out.")
    folder = click.get_current_context().params["folder"]
    parts = _content(incidents, format_name, settings, folder)
    with click.open_file(str(out or "-"), "wb") as file:
        for part in parts:
            file.write(part)
    if out:
        click.echo(f"Report: {out}")


def _content(
    incidents: Iterable[Document], format: str, settings: Settings, folder: Path | None
) -> Iterable[bytes]:
    written = (folder / "incidents.ndjson").stat().st_mtime_ns // 10**6 if folder else now()
    as_stix = partial(exports.as_stix, written=as_iso(written))
    exporters: dict[str, Callable[[Iterable[Document]], Iterator[str]]]
    exporters = {"json": exports.as_json, "csv": exports.as_csv, "stix": as_stix}
    if format in exporters:
        return map(str.encode, exporters[format](incidents))
    extension = "md" if format in ("md", "markdown") else "html"
    not_read = not_read_in(folder) if folder else ""
    coverage = (
        coverage_in(folder)
        if folder
        else read_coverage(Cluster(settings.elasticsearch), settings.index_prefix)
    )
    text = reports.render_report(
        Overview(incidents), extension, settings.templates_dir, not_read=not_read, coverage=coverage
    )
    return [reports.as_pdf(text) if format == "pdf" else text.encode()]
