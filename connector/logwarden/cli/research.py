"""Commands that train and compare models, and the options that they share."""

from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from logwarden.cli.options import (
    FILE,
    FOLDER,
    OUT_FOLDER,
    READING,
    Command,
    decorated,
    with_settings,
)
from logwarden.core.display import counted
from logwarden.core.errors import UsageError
lazy from logwarden.cli.scoreboard import headline, print_results, running_metrics
lazy from logwarden.core.model_card import Sessions
lazy from logwarden.core.settings import Settings
lazy from logwarden.llm.model import TUNED
lazy from logwarden.outputs.folder import evaluation_page
lazy from logwarden.research.dataset import Dataset
lazy from logwarden.research.evaluation.candidates import Fitting
lazy from logwarden.research.evaluation.comparison import Plan, evaluate
lazy from logwarden.research.evaluation.metrics import Costs
lazy from logwarden.research.evaluation.runs import Split
lazy from logwarden.research.labelled import Columns
lazy from logwarden.research.models.base import Options
lazy from logwarden.research.train import train
lazy from logwarden.research.tuning.job import BASE, Recipe, tune

_SECONDS = click.IntRange(1)
_MONEY = click.FloatRange(0, 1e15)
_DATASET_OPTIONS = [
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


def _with_dataset(command: Command) -> Command:
    """Add the shared options to a command, and pass it `dataset`, `fitting` and `split`."""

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
        dataset = Dataset(files, columns, Sessions(**given) if given else None, take("by_session"))
        fitting, split = Fitting(options, take("imbalance")), Split(by, take("folds"), options.seed)
        command(dataset=dataset, fitting=fitting, split=split, **arguments)

    return decorated(run, *_DATASET_OPTIONS)


@click.command("train")
@click.option("--out", required=True, type=OUT_FOLDER, help="The model folder to write.")
@click.option(
    "--model",
    "kind",
    metavar="NAME",
    help="lightgbm, sequence, lstm-transformer, sync-attention, graph or llm. "
    "By default lightgbm, or sequence for sessions.",
)
@click.option("--base", metavar="MODEL", help="For llm: the Hugging Face model or folder to tune.")
@click.option("--name", metavar="NAME", help="For llm: its name in Ollama, logwarden-judge[-NAME].")
@click.option("--licence", "--license", default="not stated", help="For the model's card.")
@click.option("--no-metrics", is_flag=True, help="Skip the second fit, which measures the model.")
@_with_dataset
@with_settings(*READING)
def train_command(
    settings: Settings,
    dataset: Dataset,
    fitting: Fitting,
    split: Split,
    out: Path,
    kind: str | None,
    base: str | None,
    name: str | None,
    licence: str,
    no_metrics: bool,
) -> None:
    """Fit a model to labelled files, or to analysts' feedback."""
    if fitting.options.normal_only and dataset.columns.label == "label":
        dataset = replace(dataset, columns=replace(dataset.columns, needs_labels=False))
    if kind == "llm":
        base, name = base or BASE, name or TUNED
        recipe = Recipe(seed=fitting.options.seed)
        rows = dataset.rows(settings)
        card = tune(rows, out, settings, base=base, name=name, licence=licence, recipe=recipe)
    elif base or name:
        raise click.UsageError("--base and --name need --model llm.")
    else:
        held_out = None if no_metrics else split
        card = train(kind, dataset, out, settings, fitting=fitting, split=held_out, licence=licence)
    if found := card.metrics:
        click.echo(f"On {counted(int(found['examples']), 'example')} kept back: {headline(found)}.")
    if column := dataset.columns.text:
        click.echo(f"To scan such files, give them a field map with `message: {column}`.")
    click.echo(f"Threshold {card.threshold:.3g}. Use it with: logwarden scan --model-dir {out}")


@click.command("evaluate")
@click.option("--out", required=True, type=OUT_FOLDER, help="The folder for the results.")
@click.option(
    "--model",
    "names",
    multiple=True,
    metavar="NAME",
    help="shipped, pipeline, llm, ollama:NAME, a kind that `train` takes, xgboost, random-forest, "
    "linear-svm, isolation-forest, or rarity beside graph. Repeat it to compare.",
)
@click.option("--model-dir", "folders", type=FOLDER, multiple=True, help="A model from `train`.")
@click.option(
    "--train",
    "training_files",
    type=FILE,
    multiple=True,
    help="Fit on this file, and split nothing.",
)
@click.option("--few-shot", is_flag=True, help="Also ask each LLM with similar labelled examples.")
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="Score only this many, drawn at random."
)
@click.option(
    "--leave-out",
    multiple=True,
    metavar="CATEGORY",
    help="Test on attacks never seen. By default the commonest.",
)
@click.option("--quick", is_flag=True, help="Skip robustness, stability and importance.")
@click.option(
    "--breach-cost",
    type=_MONEY,
    default=10_000,
    metavar="N",
    show_default=True,
    help="Of a missed attack.",
)
@click.option(
    "--investigation-cost",
    type=_MONEY,
    default=50,
    metavar="N",
    show_default=True,
    help="Of a false alarm.",
)
@_with_dataset
@with_settings("rules", "exceptions", "no_llm", *READING)
def evaluate_command(
    settings: Settings,
    dataset: Dataset,
    fitting: Fitting,
    split: Split,
    out: Path,
    names: tuple[str, ...],
    folders: tuple[Path, ...],
    training_files: tuple[Path, ...],
    few_shot: bool,
    sample: int | None,
    leave_out: tuple[str, ...],
    quick: bool,
    breach_cost: float,
    investigation_cost: float,
) -> None:
    """Compare models on labelled files, or on analysts' feedback."""
    plan = Plan(
        names=names,
        folders=tuple(dict.fromkeys(folders)),
        few_shot=few_shot,
        fitting=fitting,
        training_files=training_files,
        split=split,
        costs=Costs(breach_cost, investigation_cost),
        sample=sample,
        leave_out=leave_out,
        has_studies=not quick,
    )
    with running_metrics() as progress:
        results = evaluate(plan, dataset, out, settings, progress)
    print_results(results)
    click.echo(f"Report: {evaluation_page(out)}")
