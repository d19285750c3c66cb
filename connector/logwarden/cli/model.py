"""Commands for the classifier that a cluster's labels retrain."""

from typing import TYPE_CHECKING

import click

from logwarden.cli.options import with_settings
from logwarden.errors import LogwardenError
from logwarden.text.display import counted

if TYPE_CHECKING:
    from logwarden.learn.loop import LearningLoop
    from logwarden.settings import Settings


def _loop(settings: "Settings") -> "LearningLoop":
    from logwarden.connection import Connection
    from logwarden.learn.loop import LearningLoop

    connection = Connection(settings)
    return LearningLoop(settings, connection, connection.open_state())


@click.group()
def model() -> None:
    """Teach the classifier, see what it has learned, and undo that."""


@model.command()
@click.argument("line")
@with_settings("model_dir")
def missed(settings: "Settings", line: str) -> None:
    """Label as hostile a log line or JSON document that raised no alert."""
    from logwarden.explain import record_of

    _loop(settings).add_missed(record_of(line))
    click.echo("Recorded. It counts from the next retraining, or `logwarden model retrain`.")


@model.command()
@with_settings("model_dir")
def retrain(settings: "Settings") -> None:
    """Retrain now, rather than on the daemon's schedule."""
    loop = _loop(settings)
    loop.gather()
    if loop.retrain() is None:
        click.echo("There are no new labels to learn from.")


@model.command()
@with_settings()
def history(settings: "Settings") -> None:
    """List the retrainings. The last that was adopted is in force."""
    from logwarden.cli.console import print_table
    from logwarden.connection import Connection
    from logwarden.normalize.clock import as_iso
    from logwarden.state.labels import LabelStore

    versions = LabelStore(Connection(settings).open_state()).versions()
    rows = [
        (str(number), as_iso(trained * 1000), outcome, account)
        for number, trained, outcome, account in versions
    ]
    if rows:
        print_table(rows, ("Model", "Trained", "Outcome", "Trial"))
    else:
        click.echo("The classifier has not been retrained.")


@model.command()
@with_settings()
def rollback(settings: "Settings") -> None:
    """Go back to the previous model, and set aside the labels that this one added."""
    from logwarden.connection import Connection
    from logwarden.state.labels import LabelStore

    database = Connection(settings).open_state()
    with database.transaction():
        store = LabelStore(database)
        if not (number := store.in_force()):
            raise LogwardenError("No retrained model is in force.")
        labels, earlier = store.withdraw(number), store.in_force()
    now = f"Model {earlier}" if earlier else "The classifier as it was shipped"
    click.echo(f"Withdrew model {number} and {counted(labels, 'label')}. {now} is in force.")
