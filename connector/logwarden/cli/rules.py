"""Commands for rules and exceptions."""

from collections.abc import Iterator
from pathlib import Path

import click

from logwarden.cli.options import READING, on_past_events, past_events, with_settings
from logwarden.core.display import counted, printable
from logwarden.core.errors import RuleError, UsageError
lazy from logwarden.cli.console import print_table
lazy from logwarden.core.clock import as_iso
lazy from logwarden.core.records import Alert
lazy from logwarden.core.settings import Settings
lazy from logwarden.correlate.alerts import title_of
lazy from logwarden.correlate.exceptions import load_exceptions
lazy from logwarden.correlate.policy import Policy
lazy from logwarden.detect.sigma.cache import cached_rules
lazy from logwarden.detect.sigma.community import Release, rule_folders
lazy from logwarden.detect.sigma.liveness import Liveness
lazy from logwarden.runtime.analysis import Batch
lazy from logwarden.runtime.connection import Connection
lazy from logwarden.runtime.explain import alerts_under
lazy from logwarden.runtime.rule_review import Review
lazy from logwarden.runtime.rule_updates import address_of, install, roll_back
lazy from logwarden.store.findings import FindingStore


def _print_alerts(alerts: list[tuple[Alert, str]]) -> None:
    rows = [(a.severity.name.lower(), as_iso(a.start), events, title_of(a)) for a, events in alerts]
    if rows:
        print_table(rows, ("Severity", "Start", "Events", "Alert"))


@click.group()
def rules() -> None:
    """List, check, try and update Sigma rules."""


@rules.command("list")
@on_past_events(required=False)
def list_rules(settings: Settings, batches: Iterator[Batch] | None) -> None:
    """List all that can raise an alert, and whether it can match: given events, on those."""
    policy = Policy(settings)
    review = Review(policy.liveness, batches, settings)
    rows = [
        (it.id, it.severity.name.lower(), " ".join(it.techniques), it.name, review.state_of(it.id))
        for it in sorted(policy.alerting.values(), key=lambda each: each.name)
    ]
    print_table(rows, ("Id", "Severity", "ATT&CK", "Name", "State"))


@rules.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option("--from", "start", metavar="TIME", help="Judge by the cluster's events.")
@click.option("--to", "end", default="now", metavar="TIME", help="Excluded.")
@with_settings("index", "rules", *READING)
def check(settings: Settings, paths: tuple[Path, ...], start: str | None, end: str) -> None:
    """Name each rule that cannot run or match, and why. PATHS are folders of rules, or logs."""
    folders, files = [it for it in paths if it.is_dir()], [it for it in paths if not it.is_dir()]
    if misplaced := [path for path in files if path.suffix.lower() in (".yml", ".yaml")]:
        raise UsageError(f"Rules are loaded by the folder. Name the one that holds {misplaced[0]}.")
    rule_set = cached_rules([*rule_folders(settings), *folders])
    review = Review(Liveness(rule_set), past_events(settings, files, start, end), settings)
    for line in (*rule_set.problems, *review.remarks()):
        click.echo(printable(line))
    loaded = len(rule_set.rules) + len(rule_set.correlations)
    click.echo(f"{counted(loaded, 'rule')} loaded, the bundled ones included. {review.summary()}")
    faults = {"cannot run.": rule_set.problems, "with an unknown name.": review.mistaken}
    if found := [f"{counted(len(of), 'rule')} {fault}" for fault, of in faults.items() if of]:
        raise RuleError(" ".join(found))


@rules.command()
@click.argument("source", default="latest")
@click.option(
    "--package",
    type=click.Choice(["core", "core+", "core++", "all_rules"]),
    default="core",
    show_default=True,
    help="Which of a SigmaHQ release's packages. The larger ones raise more false alarms.",
)
@click.option("--sha256", metavar="DIGEST", help="Refuse an archive that has another.")
@with_settings()
def update(settings: Settings, source: str, package: str, sha256: str | None) -> None:
    """Install SigmaHQ's rules. SOURCE is `latest`, a release's tag, a URL or an archive."""
    release, is_new, left_out = install(address_of(source, package), sha256)
    for problem in left_out:
        click.echo(printable(f"Left out: {problem}"))
    click.echo(f"{'Installed' if is_new else 'Already installed:'} {_about(release)}")
    if is_new:
        click.echo("They now load by default. `logwarden rules rollback` undoes this.")


@rules.command()
@with_settings()
def rollback(settings: Settings) -> None:
    """Undo the last `rules update`."""
    release = roll_back()
    click.echo(f"Back to {_about(release)}" if release else "No community rules are installed now.")


def _about(release: Release) -> str:
    return printable(f"{counted(release.rules, 'rule')} from {release.origin} ({release.folder}).")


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
