"""The terminal: results on standard output, and progress and problems on standard error."""

import json
import logging
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    Task,
    TextColumn,
    TimeRemainingColumn,
)
from rich.table import Table
from rich.text import Text

from logwarden.core.clock import as_iso
from logwarden.core.display import counted, listed, printable
from logwarden.core.process import log_to
from logwarden.core.records import Document
from logwarden.detect.coverage import Coverage
from logwarden.detect.login_lines import Readings
from logwarden.outputs.reports import Overview

_COLOURS = {"low": "dim", "medium": "yellow", "high": "red", "critical": "bold red"}


class _Printable(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return printable(super().formatMessage(record))


class _ToStderr(logging.Handler):
    """Looks the stream up each time, because a progress bar replaces it while it is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr, flush=True)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(
            {
                "@timestamp": as_iso(round(record.created * 1000)),
                "log.level": record.levelname.lower(),
                "log.logger": record.name,
                "message": super().format(record),
            }
        )


def start_logging(formatter: logging.Formatter | None = None) -> None:
    handler = _ToStderr()
    handler.setFormatter(formatter or _Printable())
    log_to(handler)


def start_daemon_logging() -> None:
    """Log plain lines to a terminal, and ECS JSON to anything else."""
    for_people = _Printable("%(asctime)s %(levelname)s %(message)s")
    start_logging(for_people if sys.stderr.isatty() else _Json())


class _Rate(ProgressColumn):
    def render(self, task: Task) -> Text:
        return Text(f"{task.finished_speed or task.speed or 0:,.0f} events/s")


def progress_bar(*, stays: bool, unit: str = "events") -> Progress:
    """A bar on standard error. With `stays` it is kept afterwards, and shown in pipes too."""
    console = Console(stderr=True)
    return Progress(
        BarColumn(),
        TextColumn(f"{{task.completed:,.0f}} {unit}"),
        *[_Rate()] * (unit == "events"),
        TimeRemainingColumn(),
        console=console,
        disable=not (stays or console.is_terminal),
        transient=not stays,
    )


def print_table(rows: Iterable[Iterable[str | Text]], headings: Iterable[str] = ()) -> None:
    table = Table(*headings, box=None, pad_edge=False, show_header=bool(headings))
    for row in rows:
        table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    for column in table.columns:
        column.overflow = "fold"
        column.no_wrap = column.header == "Id"  # a wrapped id could not be copied
    console = Console()
    if not console.is_terminal:
        console.width = 10_000  # never wrap, so that scripts get one row per line
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_incidents(overview: Overview, limit: int = 10) -> None:
    rows = [
        (
            each["logwarden"]["id"],
            Text(severity := each["logwarden"]["severity"], _COLOURS[severity]),
            each["event"]["start"][:16].replace("T", " "),
            str(each["logwarden"]["alert_count"]),
            ("(closed) " if each["logwarden"]["status"] == "closed" else "") + each["message"],
        )
        for each in overview.riskiest[:limit]
    ]
    if rows:
        print_table(rows, ("Id", "Severity", "Start (UTC)", "Alerts", "Incident"))
    if overview.total > len(rows):
        print(f"… and {counted(overview.total - len(rows), 'more incident')}")


def print_incident(incident: Document) -> None:
    ours, event, related = incident["logwarden"], incident["event"], incident["related"]
    facts = {
        "Incident": [incident["message"]],
        "Id": [ours["id"]],
        "Severity": [f"{ours['severity']} (risk {event['risk_score']})"],
        "Status": [", ".join(filter(None, (ours["status"], ours.get("label"))))],
        "Notes": (ours.get("note") or "").splitlines(),
        "LLM summary": [ours["summary"]],
        "Way in": [ours["entry_point"]],
        "Addresses": [listed(related["ip"], 12)],
        "Hosts": [listed(related["hosts"], 12)],
        "Accounts": [listed(related["user"], 12)],
        "Victims": [listed(ours.get("victims", []), 12)],
        "Indicators": [each["value"] for each in ours["indicators"]],
        "What to do": ours["actions"],
    }
    print_table(
        (heading if position == 0 else "", line)
        for heading, lines in facts.items()
        for position, line in enumerate(filter(None, lines))
    )
    for step in ours["timeline"]:
        tag = f"{step['severity']}, alert {step['alert_id']}" if step["alert_id"] else "no alert"
        print(f"\n{step['time'][:19]}Z  {printable(step['message'])} ({tag})")
        quoted = [f"{each['ref']}: {each['text']}" for each in step["evidence"][-2:]]
        credit = step.get("author") and f"Rule by {step['author']}"
        for line in filter(None, [step["explanation"], credit, *quoted]):
            print(f"    {printable(line)}")


def print_coverage(coverage: list[Coverage]) -> None:
    rows = [
        (
            *(row.source, f"{row.events:,}", row.share, f"{row.rules:,}"),
            Text("yes") if row.watched else Text("no", "bold red"),
            ", ".join(row.tactics),
        )
        for row in coverage
    ]
    print_table(rows, ("Source", "Events", "Understood", "Rules", "Watched", "Tactics"))
    print_unwatched(coverage, limit=len(coverage))


def print_readings(readings: Readings) -> None:
    logins = (each for each in readings.all if each.meaning != "other")
    if rows := [(each.program, each.pattern, each.summary) for each in logins]:
        print()
        print_table(rows, ("Program", "Line", "Reading"))
        print(f"To confirm or correct a reading, edit {readings.path}.")


def print_unwatched(coverage: list[Coverage], limit: int = 5) -> None:
    blind = [row for row in coverage if not row.watched]
    for row in blind[:limit]:
        print(printable(f"Unwatched: {row.source} ({counted(row.events, 'event')}). {row.advice}"))
    if blind[limit:]:
        print(f"… and {counted(len(blind) - limit, 'more source')}. See `logwarden coverage`.")


def totals(events: int, skipped: int, failed: int, alerts: int, incidents: int) -> str:
    lost = f", {failed:,} failed" if failed else ""
    found = f"{counted(alerts, 'alert')} in {counted(incidents, 'incident')}"
    return f"{counted(events, 'event')} read, {skipped:,} skipped{lost}: {found}."
