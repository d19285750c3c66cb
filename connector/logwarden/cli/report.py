"""The report command."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import click

from logwarden.cli.options import choosing_incidents, with_settings
from logwarden.errors import UsageError
lazy from logwarden.normalize.clock import as_iso, now
lazy from logwarden.outputs.folder import not_read_in
lazy from logwarden.outputs.reports import exports, pages
lazy from logwarden.outputs.reports.overview import Overview
lazy from logwarden.records import Document
lazy from logwarden.settings import Settings

_FORMATS = ("html", "md", "markdown", "pdf", "json", "csv", "stix")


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
    text = pages.page(Overview(incidents), extension, settings.templates_dir, not_read=not_read)
    return [pages.as_pdf(text) if format == "pdf" else text.encode()]
