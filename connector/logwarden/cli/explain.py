"""The explain command."""

import os
from typing import TYPE_CHECKING

import click

from logwarden.cli.options import DETECTION, READING, with_settings

if TYPE_CHECKING:
    from logwarden.settings import Settings


@click.command()
@click.argument("line")
@with_settings(*DETECTION, *READING)
def explain(settings: "Settings", line: str) -> None:
    """Show what each stage makes of one log line or JSON document."""
    from logwarden import explain as job
    from logwarden.cli.console import print_table

    print_table(job.explain(os.fsencode(line).decode(errors="replace"), settings))
