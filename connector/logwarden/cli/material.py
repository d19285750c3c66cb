"""The options that `train` and `evaluate` share: the labelled data, and how it is learnt from."""

from functools import wraps
from pathlib import Path
from typing import Any

import click

from logwarden.cli.options import FILE, Command
from logwarden.errors import UsageError
lazy from logwarden.learn.evaluation.contenders import Fitting
lazy from logwarden.learn.evaluation.splits import Split
lazy from logwarden.learn.labelled import Columns
lazy from logwarden.learn.material import Material
lazy from logwarden.models.base import Options
lazy from logwarden.models.sessions import Sessions

_SECONDS = click.IntRange(1)
_OPTIONS = [
    click.argument("files", nargs=-1, type=FILE),
    click.option(
        "--feedback", is_flag=True, help="Use the alerts that analysts labelled, in place of files."
    ),
    click.option(
        "--label-column",
        default="label",
        metavar="NAME",
        help="By default label, or is_vulnerability.",
    ),
    click.option("--text-column", metavar="NAME", help="By default message, or raw_log."),
    click.option("--normal-label", metavar="VALUE", help="Every other label is an attack."),
    click.option(
        "--by-session/--by-event",
        default=None,
        help="What a label is about. By default, as the file suggests.",
    ),
    click.option("--session-field", metavar="NAME", help="By default session."),
    click.option("--session-pattern", metavar="REGEX", help="Finds the session's key in the text."),
    click.option(
        "--session-window", type=_SECONDS, metavar="SECONDS", help="Cut sessions this often."
    ),
    click.option(
        "--session-idle", type=_SECONDS, metavar="SECONDS", help="End a session after this silence."
    ),
    click.option("--normal-only", is_flag=True, help="Learn from the normal examples alone."),
    click.option(
        "--imbalance",
        type=click.Choice(["none", "weights", "smote"]),
        default="none",
        help="Even out the classes that are learnt from.",
    ),
    click.option(
        "--split",
        type=click.Choice(["stratified", "grouped", "time"]),
        help="How examples are kept back. By default stratified.",
    ),
    click.option(
        "--group-by", metavar="NAME", help="A column whose rows stay on one side of a split."
    ),
    click.option(
        "--folds",
        type=click.IntRange(2, 100),
        help="Cross-validate, in place of keeping back a quarter.",
    ),
    click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, metavar="N"),
]


def with_material(command: Command) -> Command:
    """Adds the options, and passes the command the `material`, `fitting` and `split` they make."""

    @wraps(command)
    def run(files: tuple[Path, ...], feedback: bool, **arguments: Any) -> None:

        if bool(files) == feedback:
            raise UsageError("Give either labelled files or --feedback.")
        take = arguments.pop
        options, group = Options(take("normal_only"), take("seed")), take("group_by")
        by: Any = take("split") or ("grouped" if group or feedback else "stratified")
        if by == "grouped" and not (group or feedback):
            raise UsageError("--split grouped needs --group-by COLUMN.")
        columns = Columns(take("label_column"), take("text_column"), group, take("normal_label"))
        given = {
            "field": take("session_field"),
            "pattern": take("session_pattern"),
            "window_seconds": take("session_window"),
            "idle_seconds": take("session_idle"),
        }
        given = {name: value for name, value in given.items() if value}
        material = Material(
            files, columns, Sessions(**given) if given else None, take("by_session")
        )
        fitting, split = Fitting(options, take("imbalance")), Split(by, take("folds"), options.seed)
        command(material=material, fitting=fitting, split=split, **arguments)

    decorated: Command = run
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
