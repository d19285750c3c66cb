"""Commands for rules and exceptions."""

from collections.abc import Iterator
from pathlib import Path

import click

from logwarden.cli.options import FOLDER, on_past_events, with_settings
from logwarden.core.display import counted, printable
from logwarden.core.errors import RuleError, UsageError
lazy from logwarden.cli.console import print_table
lazy from logwarden.core.clock import as_iso
lazy from logwarden.core.records import Alert
lazy from logwarden.core.settings import RULES, Settings
lazy from logwarden.correlate.alerts import title_of
lazy from logwarden.correlate.exceptions import load_exceptions
lazy from logwarden.correlate.policy import Policy
lazy from logwarden.detect.sigma.loading import load_rules
lazy from logwarden.runtime.analysis import Batch
lazy from logwarden.runtime.connection import Connection
lazy from logwarden.runtime.explain import alerts_under
lazy from logwarden.store.findings import FindingStore


def _print_alerts(alerts: list[tuple[Alert, str]]) -> None:
    rows = [(a.severity.name.lower(), as_iso(a.start), events, title_of(a)) for a, events in alerts]
    if rows:
        print_table(rows, ("Severity", "Start", "Events", "Alert"))


@click.group()
def rules() -> None:
    """List, validate and try Sigma rules."""


@rules.command("list")
@with_settings("rules")
def list_rules(settings: Settings) -> None:
    """List everything that can raise an alert."""
    detectors = sorted(Policy(settings).alerting.values(), key=lambda each: each.name)
    rows = [(d.id, d.severity.name.lower(), " ".join(d.techniques), d.name) for d in detectors]
    print_table(rows, ("Id", "Severity", "ATT&CK", "Name"))


@rules.command()
@click.argument("folders", nargs=-1, type=FOLDER)
@with_settings("rules")
def check(settings: Settings, folders: tuple[Path, ...]) -> None:
    """Name each rule that cannot run, and why."""
    rule_set = load_rules([RULES, *settings.rules, *folders])
    for problem in rule_set.problems:
        click.echo(printable(problem))
    loaded = len(rule_set.rules) + len(rule_set.correlations)
    click.echo(f"{counted(loaded, 'rule')} loaded, the bundled ones included.")
    if rule_set.problems:
        raise RuleError(f"{counted(len(rule_set.problems), 'rule')} cannot run.")


@rules.command()
@on_past_events()
def test(settings: Settings, batches: Iterator[Batch]) -> None:
    """Show the alerts that files or a date range would raise, and write nothing."""
    (alerts,) = alerts_under([settings], batches)
    _print_alerts([(alert, f"{alert.count:,}") for alert in alerts])
    click.echo(f"{counted(len(alerts), 'alert')}.")


@click.group()
def exceptions() -> None:
    """List exceptions, and preview what they would hide."""


@exceptions.command("list")
@with_settings("exceptions")
def list_exceptions(settings: Settings) -> None:
    """List the exceptions, with how many of the cluster's events each applied to."""
    rows = []
    loaded = load_exceptions(settings.exceptions)
    with Connection(settings).open_state() as database:
        hits = {each.id: FindingStore(database).count_events(each.id) for each in loaded}
    for each in loaded:
        conditions = each.model_dump(exclude={"reason", "expires"}, exclude_none=True)
        scope = ", ".join(f"{name} {value}" for name, value in conditions.items())
        expiry = f"{each.expires or 'never'}{' (expired)' if each.is_expired else ''}"
        rows.append((f"{hits[each.id]:,}", expiry, scope, each.reason))
    print_table(rows, ("Hits", "Expires", "Applies to", "Reason"))


@exceptions.command()
@on_past_events()
def preview(settings: Settings, batches: Iterator[Batch]) -> None:
    """Show which alerts the exceptions would hide or shrink, and write nothing."""
    if not settings.exceptions:
        raise UsageError("Name a file of exceptions with --exceptions.")
    variants = [settings.model_copy(update={"exceptions": None}), settings]
    before, after = alerts_under(variants, batches)
    left = {alert.id: alert.count for alert in after}
    changed = [alert for alert in before if left.get(alert.id) != alert.count]
    _print_alerts([(alert, f"{alert.count:,} to {left.get(alert.id, 0):,}") for alert in changed])
    hidden = sum(alert.id not in left for alert in before)
    click.echo(f"{hidden:,} of {counted(len(before), 'alert')} would be hidden.")
