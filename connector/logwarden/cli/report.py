"""The report command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from logwarden.cli.options import FOLDER, read_range, with_settings
from logwarden.errors import InputError

if TYPE_CHECKING:
    from logwarden.outputs.report import Format
    from logwarden.settings import Settings

_FORMATS: dict[str, "Format"] = {"html": "html", "md": "md", "markdown": "md"}


@click.command()
@click.argument("incident_id", metavar="[ID]", required=False)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(_FORMATS), case_sensitive=False),
    help="By default that of --out's extension, or else html.",
)
@click.option("--from", "start", default="1970-01-01T00:00Z", metavar="TIME", help="Included.")
@click.option("--to", "end", default="9000-01-01", metavar="TIME", help="Excluded.")
@click.option("--scan", "folder", type=FOLDER, help="Read a scan's folder, not the cluster.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="A file to write.")
@with_settings()
def report(
    settings: "Settings",
    incident_id: str | None,
    format_name: str | None,
    start: str,
    end: str,
    folder: Path | None,
    out: Path | None,
) -> None:
    """Export one incident, or all that were active in a date range."""
    from logwarden.cluster.client import Cluster
    from logwarden.normalize.clock import as_iso
    from logwarden.outputs.report import Overview, render_report
    from logwarden.sources.incidents import from_cluster, from_folder

    first, last = read_range(start, end, settings)
    if folder:
        incidents = from_folder(folder)
    else:
        incidents = from_cluster(Cluster(settings.elasticsearch), settings.index_prefix, first)
    overview = Overview()
    for incident in incidents:
        event, ours = incident["event"], incident["logwarden"]
        in_range = event["end"] >= as_iso(first) and event["start"] < as_iso(last)
        if in_range and incident_id in (None, ours["id"], *ours["former_ids"]):
            overview.add(incident)
    if incident_id and not overview.total:
        raise InputError(f"There is no incident {incident_id}.")

    text = render_report(
        overview, _FORMATS.get(format_name or (out and out.suffix[1:]) or "", "html")
    )
    if out:
        out.write_text(text, "utf-8")
        click.echo(f"Report: {out}")
    else:
        click.echo(text.encode(), nl=False)
