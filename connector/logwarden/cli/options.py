"""What the commands share: settings and their flags, times, and how errors end a run."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click

from logwarden.core.display import printable
from logwarden.core.errors import LogwardenError, UsageError
from logwarden.core.process import tune_interpreter
lazy from logwarden.cli.console import start_logging
lazy from logwarden.core.clock import Clock, now
lazy from logwarden.core.model_card import read_card
lazy from logwarden.core.settings import Settings, load_settings
lazy from logwarden.inputs.results import Selection
lazy from logwarden.runtime.analysis import Batch
lazy from logwarden.runtime.explain import from_cluster, from_files

Command = Callable[..., None]

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUT_FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
DETECTION = ("rules", "exceptions", "model_dir", "no_llm")
READING = ("timezone", "year")

_FILES_OR_RANGE = "Name some files, or give --from to read the cluster."
_RELATIVE = re.compile(r"now(?:([+-]\d{1,6})([smhdw]))?")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except KeyError, OSError:
        raise ValueError(f"There is no time zone {name}.") from None


_CONFIG = click.option(
    "--config", type=FILE, envvar="LOGWARDEN_CONFIG", help="A YAML file of settings."
)
_FLAGS = {
    "index": click.option("--index", metavar="PATTERN", help="The indices to read."),
    "rules": click.option("--rules", type=FOLDER, multiple=True, help="More Sigma rules."),
    "model_dir": click.option("--model-dir", type=FOLDER, help="A model from `train`."),
    "no_llm": click.option("--no-llm", is_flag=True, help="Let LightGBM decide alone."),
    "exceptions": click.option("--exceptions", type=FILE, help="A YAML file of exceptions."),
    "templates_dir": click.option(
        "--templates", "templates_dir", type=FOLDER, help="A folder whose reports/ overrides ours."
    ),
    "timezone": click.option(
        "--timezone", type=_zone, metavar="ZONE", help="For times without one, like Europe/Paris."
    ),
    "year": click.option(
        "--year",
        type=click.IntRange(1970, 9998),
        help="The year of syslog times. By default, the latest that is not in the future.",
    ),
}


def decorated(command: Command, *decorators: Callable[[Command], Command]) -> Command:
    """Apply the decorators as if they were written above the command, in this order."""
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def with_settings(*flags: str) -> Callable[[Command], Command]:
    """Add `--config` and these flags to a command, and pass it the resulting settings."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(config: Path | None, **arguments: Any) -> None:
            start_logging()
            tune_interpreter()
            settings = load_settings(
                config or click.get_current_context().find_root().params["config"]
            )
            given = {flag: value for flag in flags if (value := arguments.pop(flag))}
            if given.pop("no_llm", False):
                settings = settings.without_llm()
            command(settings=_with_tuned_judge(settings.model_copy(update=given)), **arguments)

        return decorated(run, *(_FLAGS[flag] for flag in flags), _CONFIG)

    return decorate


def _with_tuned_judge(settings: Settings) -> Settings:
    """If `model_dir` holds a tuned LLM, use that model in Ollama, where it runs."""
    if settings.model_dir and (name := read_card(settings.model_dir).ollama_model):
        return settings.with_ollama(model=name)
    return settings


def choosing_incidents(command: Command) -> Command:
    """Add options that select incidents, and pass those on. It goes below `with_settings`."""

    @click.argument("incident_id", metavar="[ID]", required=False)
    @click.option("--from", "start", default="1970-01-01T00:00Z", metavar="TIME", help="Included.")
    @click.option("--to", "end", default="9000-01-01", metavar="TIME", help="Excluded.")
    @click.option("--scan", "folder", type=FOLDER, help="Read a scan's folder, not the cluster.")
    @wraps(command)
    def run(
        settings: Settings,
        incident_id: str | None,
        start: str,
        end: str,
        folder: Path | None,
        **arguments: Any,
    ) -> None:
        selection = Selection(*read_range(start, end, settings), incident_id)
        command(settings=settings, incidents=selection.read(settings, folder), **arguments)

    return run


def on_past_events(required: bool = True) -> Callable[[Command], Command]:
    """Add files, a date range and the settings to a command, and pass it their `batches`."""

    def decorate(command: Command) -> Command:
        @click.argument("files", nargs=-1, type=click.Path(readable=False, path_type=Path))
        @click.option("--from", "start", metavar="TIME", help="Read the cluster, not files.")
        @click.option("--to", "end", default="now", metavar="TIME", help="Excluded.")
        @with_settings("index", "rules", "exceptions", "no_llm", *READING)
        @wraps(command)
        def run(
            settings: Settings, files: tuple[Path, ...], start: str | None, end: str, **others: Any
        ) -> None:
            batches = past_events(settings, files, start, end)
            if required and batches is None:
                raise UsageError(_FILES_OR_RANGE)
            command(settings=settings, batches=batches, **others)

        return run

    return decorate


def past_events(
    settings: Settings, files: Sequence[Path], start: str | None, end: str
) -> Iterator[Batch] | None:
    if files and start:
        raise UsageError(_FILES_OR_RANGE)
    if start:
        return from_cluster(*read_range(start, end, settings), settings)
    return from_files(files, settings) if files else None


class Program(click.Group):
    """The root command, which prints expected errors without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (LogwardenError, OSError) as error:
            click.echo("\n".join(map(printable, f"Error: {error}".split("\n"))), err=True)
            ctx.exit(getattr(error, "exit_status", 1))


def read_time(text: str, settings: Settings, now: int) -> int:
    if relative := _RELATIVE.fullmatch(text):
        return max(0, now + int(relative[1] or 0) * _SECONDS[relative[2] or "s"] * 1000)
    if (moment := Clock(settings.timezone).read(text)) is None:
        examples = "2026-03-01, 2026-03-01T09:30:00Z or now-7d"
        raise UsageError(f"Cannot read the time {text!r}. Write it like {examples}.")
    return moment


def read_range(start: str, end: str, settings: Settings) -> tuple[int, int]:
    moment = now()
    first, last = read_time(start, settings, moment), read_time(end, settings, moment)
    if first >= last:
        raise UsageError(f"--from ({start}) must be earlier than --to ({end}), which is excluded.")
    return first, last
