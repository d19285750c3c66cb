"""Shows a model's metrics in the terminal, during an evaluation and after it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple

from rich import progress
from rich.console import Console

from logwarden.cli.console import print_table
from logwarden.core.display import printable
from logwarden.core.records import Document
from logwarden.research.evaluation.metrics import Confusion
from logwarden.research.evaluation.report import (
    conclusion,
    described,
    duration,
    figure,
    percent,
    ranked,
)
from logwarden.research.evaluation.runs import Progress


def headline(rates: Mapping[str, float | None]) -> str:
    names = ("precision", "recall", "F1")
    return ", ".join(f"{name} {figure(rates.get(name.lower()))}" for name in names)


@contextmanager
def running_metrics() -> Iterator[Progress]:
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(12),
        progress.TimeRemainingColumn(),
        "{task.fields[rates]}",
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    task = bar.add_task("Reading", total=None, rates="")

    def show(step: str, so_far: Confusion, total: int) -> None:
        if done := sum(astuple(so_far)):
            bar.update(task, completed=done, rates=headline(so_far.rates))
        else:
            bar.reset(task, description=printable(step), total=total, rates="")

    with bar:
        yield show


def print_results(results: Document) -> None:
    data = results["data"]
    scored = described(data["examples"], data["unit"], data["attacks"])
    print(f"Scored {scored}; {data['method']}.")
    rows = (
        (
            name,
            *(figure(model[metric]) for metric in ("precision", "recall", "f1", "roc_auc")),
            percent(model["false_positive_rate"]),
            f"{model['cost']:,.0f}",
            duration(model["seconds_per_example"]),
        )
        for name, model in ranked(results)
    )
    print_table(rows, ("Model", "Precision", "Recall", "F1", "AUC", "False alarms", "Cost", "Each"))
    for line in filter(None, [conclusion(results), *results["warnings"]]):
        print(printable(line))
