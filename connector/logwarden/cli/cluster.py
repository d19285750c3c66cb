"""Commands that work on a cluster."""

from contextlib import ExitStack

import click

from logwarden.cli.options import DETECTION, read_range, read_time, with_settings
from logwarden.core.errors import ClusterError
lazy from logwarden.cli.console import print_unwatched, progress_bar, start_daemon_logging, totals
lazy from logwarden.cluster.client import Cluster
lazy from logwarden.cluster.kibana import Kibana
lazy from logwarden.cluster.mappings import index_names, install
lazy from logwarden.core.clock import now
lazy from logwarden.core.settings import Settings
lazy from logwarden.runtime.backfill import Range, backfill
lazy from logwarden.runtime.daemon.forwarder import Forwarder
lazy from logwarden.runtime.daemon.lead import Lead
lazy from logwarden.runtime.workers import Workers


@click.command()
@click.option("--kibana", "url", metavar="URL", help="Import the dashboards and detection rule.")
@click.option("--space", metavar="ID", help="The Kibana space, if not the default one.")
@with_settings("index")
def setup(settings: Settings, url: str | None, space: str | None) -> None:
    """Create logwarden's indices, as the first write also does, and set up Kibana."""
    if space is not None and url is None:
        raise click.UsageError("--space needs --kibana.")
    kibana = None if url is None else Kibana(url, space, settings)
    install(Cluster(settings.elasticsearch), settings.index_prefix)
    click.echo(f"Ready: {', '.join(index_names(settings.index_prefix))}")
    if kibana:
        click.echo(f"Dashboards: {kibana.import_dashboards()}")
        if rule := kibana.import_rule():
            click.echo(f"Detection rule: {rule}")


@click.command("backfill")
@click.option("--from", "start", required=True, metavar="TIME", help="Included.")
@click.option("--to", "end", default="now", show_default=True, metavar="TIME", help="Excluded.")
@click.option("--dry-run", is_flag=True, help="Detect and count, but write nothing.")
@click.option("--notify", is_flag=True, help="Send notifications of what it finds.")
@click.option(
    "--workers", type=click.IntRange(1, 256), metavar="N", help="Slices to work on at once."
)
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster, not here.")
@with_settings("index", *DETECTION)
def backfill_command(
    settings: Settings,
    start: str,
    end: str,
    dry_run: bool,
    notify: bool,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Analyse a date range. A TIME is like 2026-03-01, 2026-03-01T09:30:00Z or now-7d."""
    first, last = read_range(start, end, settings)

    bar = progress_bar(stays=True)
    task = bar.add_task("", total=None)

    def show(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total)

    try:
        span = Range(first, last, f"{start} {end}")
        shared = Workers(workers, scheduler) if scheduler or (workers or 1) > 1 else None
        summary = backfill(
            span, settings, dry_run=dry_run, notify=notify, workers=shared, on_progress=show
        )
    finally:
        if bar.live.is_started:
            bar.stop()
    click.echo(
        totals(summary.events, summary.skipped, summary.failed, summary.alerts, summary.incidents)
    )
    print_unwatched(summary.coverage)
    if dry_run:
        click.echo("Nothing was written.")
    if summary.failed and not dry_run:
        click.echo("`logwarden dead-letters` lists the events that failed, and replays them.")
    if summary.unread:
        raise ClusterError("\n  ".join(["Not everything could be read:", *summary.unread]))


@click.command()
@click.option(
    "--since",
    default="now-15m",
    show_default=True,
    metavar="TIME",
    help="Where a new cursor starts. An existing one goes on where it was.",
)
@click.option("--once", is_flag=True, help="Catch up, then exit.")
@click.option("--forward", is_flag=True, help="Read for another daemon, which raises the alerts.")
@with_settings("index", *DETECTION)
def run(settings: Settings, since: str, once: bool, forward: bool) -> None:
    """Follow the cluster, and write alerts as events arrive."""
    start_daemon_logging()
    with ExitStack() as resources:
        start = read_time(since, settings, now())
        daemon = (Forwarder if forward else Lead)(settings, start, resources)
        if once:
            daemon.run_once()
        else:
            daemon.run_forever()
