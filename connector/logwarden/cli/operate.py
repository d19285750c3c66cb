"""Commands for whoever keeps logwarden running."""

import json
from functools import partial
lazy from statistics import median

import click
lazy from msgspec import to_builtins

from logwarden.cli.options import DETECTION, with_settings
from logwarden.core.errors import LlmError, LogwardenError
lazy from logwarden.cli.console import print_table, print_unwatched, progress_bar
lazy from logwarden.cluster.client import Cluster
lazy from logwarden.core.display import counted
lazy from logwarden.core.settings import Settings
lazy from logwarden.llm.calibration import ACTIVITIES, calibrate, probes
lazy from logwarden.llm.selection import Models, advice_here
lazy from logwarden.runtime import replay
lazy from logwarden.runtime.daemon.coverage import read_coverage
lazy from logwarden.runtime.daemon.monitoring import current_status
lazy from logwarden.runtime.doctor import examine


@click.command()
@click.option("--notify", is_flag=True, help="Send a test message to each channel.")
@with_settings("index", "rules", "exceptions", "no_llm")
def doctor(settings: Settings, notify: bool) -> None:
    """Check the cluster, the sources, the rules and the LLM, and say how to fix each fault."""
    checks = list(examine(settings, notify=notify))
    print_table(checks)
    if failed := sum(check.result == "failed" for check in checks):
        raise LogwardenError(f"{counted(failed, 'check')} failed.")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@with_settings()
def status(settings: Settings, as_json: bool) -> None:
    """Show each source's progress, and which are unwatched, as the daemon last reported."""
    cluster = Cluster(settings.elasticsearch)
    sources = current_status(cluster, settings.index_prefix)
    coverage = read_coverage(cluster, settings.index_prefix)
    if as_json:
        click.echo(json.dumps({"sources": sources, "coverage": to_builtins(coverage)}, indent=2))
    elif sources:
        print_table(
            (name.replace("_", " "), str(value))
            for source in sources
            for name, value in source.items()
            if value != ""
        )
        print_unwatched(coverage)
    else:
        click.echo("No daemon has written a heartbeat yet. Start one with `logwarden run`.")


@click.command("dead-letters")
@click.option("--replay", "replays", is_flag=True, help="Read them again, as after an upgrade.")
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@with_settings(*DETECTION)
def dead_letters(settings: Settings, replays: bool, as_json: bool) -> None:
    """List the events that failed in some stage, and why."""
    if replays:
        done, failed, gone = replay.replay(settings)
        outcome = f"{failed:,} failed again, and {gone:,} are no longer in the cluster"
        click.echo(f"{counted(done, 'event')} went through, {outcome}.", err=True)
    letters = replay.dead_letters(settings)
    if as_json:
        click.echo(json.dumps([letter._asdict() for letter in letters], indent=2))
    elif letters:
        print_table(letters, ("Event", "Stage", "Cause"))
    else:
        click.echo("No event is in dead letters.")
    if replays and letters:
        raise LogwardenError(f"{counted(len(letters), 'event')} still failed.")


@click.command()
@click.option("--model", help="By default, ollama.model or the best that is installed.")
@with_settings()
def qualify(settings: Settings, model: str | None) -> None:
    """Calibrate an Ollama model on the packaged probes. It votes only where it ranks them well."""
    models = Models(settings)
    for warning in models.prompts.unused:
        click.echo(warning, err=True)
    chosen = models.open(model or settings.ollama.model)
    results = {}
    for activity, name in ACTIVITIES.items():
        click.echo(f"Calibrating {chosen.name} on {name}.", err=True)
        with progress_bar(stays=False, unit="probes") as bar:
            task = bar.add_task("", total=len(probes()[activity]))
            results[name] = calibrate(chosen, activity, partial(bar.advance, task))
    print_table(
        (
            (name, f"{auc:.2f}", "yes" if found else "no", *(f"{it:.1f}" for it in found or ()))
            for name, (auc, found, _) in results.items()
        ),
        ("Activity", "AUC", "Vote", "Clears below", "Signals from", "Alerts from"),
    )
    seconds = [each for result in results.values() for each in result.seconds]
    click.echo(f"A verdict took {median(seconds):.2f} s (median), and all {sum(seconds):.0f} s.")
    if not any(result.thresholds for result in results.values()):
        raise LlmError(f"{chosen.name} will decide nothing. {advice_here()}")
