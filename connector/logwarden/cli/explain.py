"""The explain command."""

import os

import click

from logwarden.cli.options import DETECTION, READING, with_settings
lazy from logwarden import explain as job
lazy from logwarden.cli.console import print_table
lazy from logwarden.settings import Settings


@click.command()
@click.argument("line")
@with_settings(*DETECTION, *READING)
def explain(settings: Settings, line: str) -> None:
    """Show what each stage makes of one log line or JSON document."""

    print_table(job.explain(os.fsencode(line).decode(errors="replace"), settings))
