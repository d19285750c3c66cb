"""Commands that train and compare models."""

from dataclasses import replace
from pathlib import Path

import click

from logwarden.cli.material import with_material
from logwarden.cli.options import FILE, FOLDER, OUT_FOLDER, READING, with_settings
from logwarden.text.display import counted
lazy from logwarden.cli.scoreboard import headline, print_results, running_metrics
lazy from logwarden.learn import training, tuning
lazy from logwarden.learn.evaluation import job
lazy from logwarden.learn.evaluation.comparison import Plan
lazy from logwarden.learn.evaluation.contenders import Fitting
lazy from logwarden.learn.evaluation.metrics import Costs
lazy from logwarden.learn.evaluation.splits import Split
lazy from logwarden.learn.material import Material
lazy from logwarden.outputs.folder import evaluation_page
lazy from logwarden.settings import Settings

_MONEY = click.FloatRange(0, 1e15)


@click.command()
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
@with_material
@with_settings(*READING)
def train(
    settings: Settings,
    material: Material,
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

    if fitting.options.normal_only and material.columns.label == "label":
        material = replace(material, columns=replace(material.columns, needs_labels=False))
    if kind == "llm":
        base, name = base or tuning.BASE, name or tuning.TUNED
        recipe = tuning.Recipe(seed=fitting.options.seed)
        rows = material.rows(settings)
        card = tuning.tune(
            rows, out, settings, base=base, name=name, licence=licence, recipe=recipe
        )
    elif base or name:
        raise click.UsageError("--base and --name need --model llm.")
    else:
        kept_back = None if no_metrics else split
        card = training.train(
            kind, material, out, settings, fitting=fitting, split=kept_back, licence=licence
        )
    if found := card.metrics:
        click.echo(f"On {counted(int(found['examples']), 'example')} kept back: {headline(found)}.")
    if column := material.columns.text:
        click.echo(f"To scan such files, give them a field map with `message: {column}`.")
    click.echo(f"Threshold {card.threshold:.3g}. Use it with: logwarden scan --model-dir {out}")


@click.command()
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
    "--train", "known", type=FILE, multiple=True, help="Fit on this file, and split nothing."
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
@with_material
@with_settings("rules", "exceptions", "no_llm", *READING)
def evaluate(
    settings: Settings,
    material: Material,
    fitting: Fitting,
    split: Split,
    out: Path,
    names: tuple[str, ...],
    folders: tuple[Path, ...],
    known: tuple[Path, ...],
    few_shot: bool,
    sample: int | None,
    leave_out: tuple[str, ...],
    quick: bool,
    breach_cost: float,
    investigation_cost: float,
) -> None:
    """Compare models on labelled files, or on analysts' feedback."""

    entries = job.Entries(names, tuple(dict.fromkeys(folders)), few_shot, fitting, known)
    plan = Plan(
        split, Costs(breach_cost, investigation_cost), sample, leave_out, has_studies=not quick
    )
    with running_metrics() as progress:
        results = job.evaluate(entries, material, plan, out, settings, progress)
    print_results(results)
    click.echo(f"Report: {evaluation_page(out)}")
