"""The command line. Imports are lazy, to keep `--help` quick."""

from pathlib import Path

import click

from logwarden.cli import cluster, coverage, files, incidents, model, operate, research, rules
from logwarden.cli.options import FILE, Program


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="logwarden")
@click.option("--config", help="A YAML file of settings. Each command takes it too.", type=FILE)
def main(config: Path | None) -> None:
    """Explained alerts and incidents from the logs you already keep."""


for command in (
    files.demo,
    files.scan,
    coverage.coverage,
    cluster.setup,
    cluster.backfill_command,
    cluster.run,
    operate.doctor,
    operate.status,
    operate.dead_letters,
    operate.qualify,
    files.explain,
    incidents.incidents,
    incidents.feedback,
    incidents.report,
    research.train_command,
    research.evaluate_command,
    model.model,
    rules.rules,
    rules.exceptions,
):
    main.add_command(command)
