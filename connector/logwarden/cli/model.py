"""Commands for the classifier that a cluster's labels retrain."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from logwarden.cli.options import with_settings
from logwarden.core.display import counted
from logwarden.core.errors import LogwardenError
lazy from logwarden.cli.console import print_table
lazy from logwarden.core.clock import as_iso
lazy from logwarden.core.settings import Settings
lazy from logwarden.runtime.connection import Connection
lazy from logwarden.runtime.explain import record_of
lazy from logwarden.runtime.learning import LearningLoop
lazy from logwarden.store.learning import LabelStore


@contextmanager
def _learning_loop(settings: Settings) -> Iterator[LearningLoop]:
    connection = Connection(settings)
    with connection.open_state() as database:
        yield LearningLoop(settings, connection, database)


@click.group()
def model() -> None:
    """Retrain the classifier, see what it has learned, and undo that."""


@model.command()
@click.argument("line")
@with_settings("model_dir")
def missed(settings: Settings, line: str) -> None:
    """Label as hostile a log line or JSON document that raised no alert."""
    with _learning_loop(settings) as loop:
        loop.add_missed(record_of(line))
    click.echo("Recorded. It counts from the next retraining, or `logwarden model retrain`.")


@model.command()
@with_settings("model_dir")
def retrain(settings: Settings) -> None:
    """Retrain now, rather than on the daemon's schedule."""
    with _learning_loop(settings) as loop:
        loop.gather()
        if loop.retrain() is None:
            click.echo("There are no new labels to learn from.")


@model.command()
@with_settings()
def history(settings: Settings) -> None:
    """List the retrainings. The last that was adopted is in force."""
    with Connection(settings).open_state() as database:
        versions = LabelStore(database).versions()
    rows = [
        (str(number), as_iso(trained * 1000), outcome, account)
        for number, trained, outcome, account in versions
    ]
    if rows:
        print_table(rows, ("Model", "Trained", "Outcome", "Retraining"))
    else:
        click.echo("The classifier has not been retrained.")


@model.command()
@with_settings()
def rollback(settings: Settings) -> None:
    """Go back to the previous model, and set aside the labels that this one added."""
    with Connection(settings).open_state() as database, database.transaction():
        store = LabelStore(database)
        if not (number := store.in_force()):
            raise LogwardenError("No retrained model is in force.")
        labels, earlier = store.withdraw(number), store.in_force()
    now = f"Model {earlier}" if earlier else "The classifier as it was shipped"
    click.echo(f"Withdrew model {number} and {counted(labels, 'label')}. {now} is in force.")
