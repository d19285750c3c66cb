"""Commands for the analyst: reading incidents, and recording decisions about them."""

from collections.abc import Iterator

import click

from logwarden.cli.options import choosing_incidents, with_settings
from logwarden.errors import UsageError
from logwarden.text.display import counted
lazy from logwarden.cli.console import print_incident, print_incidents
lazy from logwarden.feedback import Decision, narrowest_exceptions, record
lazy from logwarden.outputs.reports import exports
lazy from logwarden.outputs.reports.overview import Overview
lazy from logwarden.records import Document
lazy from logwarden.settings import Settings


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
    help="Also teaches the classifier.",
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
        click.echo(f"To hear no more of exactly this, add to {where}:\n", err=True)
        click.echo(entries, nl=False)
