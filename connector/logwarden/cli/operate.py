"""Commands for whoever keeps logwarden running."""

import json
import time

import click

from logwarden.cli.options import with_settings
from logwarden.errors import LlmError, LogwardenError
lazy from logwarden.cli.console import print_table, progress_bar
lazy from logwarden.cluster.client import Cluster
lazy from logwarden.daemon.heartbeat import current_status
lazy from logwarden.doctor import examine
lazy from logwarden.llm import qualification
lazy from logwarden.llm.analyst import Analyst
lazy from logwarden.settings import Settings
lazy from logwarden.state.answers import Answers
lazy from logwarden.text.display import counted
lazy from logwarden.triage.policy import Policy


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
    """Show each source's progress, from the daemon's latest heartbeat."""

    sources = current_status(Cluster(settings.elasticsearch), settings.index_prefix)
    if as_json:
        click.echo(json.dumps({"sources": sources}, indent=2))
    elif sources:
        print_table(
            (name.replace("_", " "), str(value))
            for source in sources
            for name, value in source.items()
            if value != ""
        )
    else:
        click.echo("No daemon has written a heartbeat yet. Start one with `logwarden run`.")


@click.command()
@click.option("--model", help="By default, ollama.model.")
@with_settings()
def qualify(settings: Settings, model: str | None) -> None:
    """Measure an Ollama model on the packaged probes. It decides nothing until it passes."""

    analyst = Analyst(model or settings.ollama.model, settings, Policy(settings).techniques)
    analyst.identify()
    began = time.monotonic()
    with progress_bar(stays=False) as bar:
        task = bar.add_task("", total=sum(map(len, qualification.PROBES.values())))
        result = qualification.qualify(
            analyst, Answers(settings.state_dir), thorough=True, on_probe=lambda: bar.advance(task)
        )
    click.echo(f"{analyst.model} {result}")
    if analyst.calls:
        click.echo(f"{(time.monotonic() - began) / analyst.calls:.1f} s an answer.")
    if not result.has_passed:
        allowed = ", ".join(f"{name} {most}" for name, most in qualification.ALLOWED.items())
        raise LlmError(f"It will decide nothing. The most allowed: {allowed}.")
