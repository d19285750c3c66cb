"""Commands that train and compare models."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from logwarden.cli.options import FILE, OUT_FOLDER, with_settings

if TYPE_CHECKING:
    from logwarden.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--out", required=True, type=OUT_FOLDER, help="The model folder to write.")
@click.option("--model", "kind", default="lightgbm", show_default=True)
@click.option("--normal-only", is_flag=True, help="Learn from the normal examples alone.")
@with_settings()
def train(
    settings: "Settings", files: tuple[Path, ...], out: Path, kind: str, normal_only: bool
) -> None:
    """Fit a model to labelled files."""
    from logwarden.learn.labelled import read_labelled
    from logwarden.models.base import Options, SessionModel
    from logwarden.models.card import Card, write_card
    from logwarden.models.kinds import model_class
    from logwarden.models.sessions import Sessions

    model_type = model_class(kind)
    sessions = Sessions() if issubclass(model_type, SessionModel) else None
    model = model_type.fit(read_labelled(files, settings, sessions=sessions), Options(normal_only))
    out.mkdir(parents=True, exist_ok=True)
    model.save(out)
    data = {file.name: "" for file in files}
    card = Card(kind=kind, licence="", data=data, threshold=model.threshold, sessions=sessions)
    write_card(card, out)
