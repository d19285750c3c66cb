"""The command that says which sources are watched."""

from collections.abc import Iterator

import click
lazy from msgspec import json

from logwarden.cli.options import on_past_events
lazy from logwarden.cli.console import print_coverage, print_readings
lazy from logwarden.core.settings import Settings
lazy from logwarden.correlate.policy import Policy
lazy from logwarden.detect.coverage import coverage_of
lazy from logwarden.detect.login_lines import Readings
lazy from logwarden.runtime.analysis import Batch
lazy from logwarden.runtime.coverage import sources_of


@click.command()
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@on_past_events()
def coverage(settings: Settings, batches: Iterator[Batch], as_json: bool) -> None:
    """Show how much of each source is understood, and how many rules can match it."""
    liveness = Policy(settings).liveness
    rows = coverage_of(sources_of(batches, liveness, settings), liveness)
    if as_json:
        click.echo(json.format(json.encode(rows)))
    elif rows:
        print_coverage(rows)
        print_readings(Readings(settings))
    else:
        click.echo("No event was read.")
