"""The command line. Commands import what they need when they run, to keep `--help` quick."""

import click

from logwarden.cli import cluster, explain, files, report
from logwarden.cli.options import Program


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="logwarden")
@click.option(
    "--config", help="A YAML file of settings. Each command takes it too.", metavar="FILE"
)
@click.pass_context
def main(context: click.Context, config: str | None) -> None:
    """Explained alerts and incidents from the logs you already keep."""
    if config:
        context.default_map = {name: {"config": config} for name in main.commands}


for command in (
    files.demo,
    files.scan,
    cluster.setup,
    cluster.backfill,
    cluster.run,
    explain.explain,
    report.report,
):
    main.add_command(command)
