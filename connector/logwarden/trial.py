"""Trying rules or exceptions on past events. Nothing is written or remembered."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from logwarden.cluster.client import Cluster
from logwarden.errors import InputError
from logwarden.pipeline import Pipeline
from logwarden.records import Alert
from logwarden.settings import Settings
from logwarden.sources.ahead import Page
from logwarden.sources.file_set import pages_of_files
from logwarden.sources.indices import by_event_time, pages_of_range
from logwarden.state.alerts import AlertStore
from logwarden.state.database import Database


def from_files(paths: Sequence[Path], settings: Settings) -> Iterator[Page]:
    for page in pages_of_files(paths, settings):
        if page.tally.unreadable_files:
            raise InputError("Not every file could be read.")
        yield page


def from_cluster(start: int, end: int, settings: Settings) -> Iterator[Page]:
    if by_event_time(Cluster(settings.elasticsearch), settings).count(start, end):
        yield from pages_of_range(start, end, settings)


def alerts_under(variants: Sequence[Settings], pages: Iterator[Page]) -> list[list[Alert]]:
    """The alerts that the same events raise under each variant of the settings."""
    with ExitStack() as stack:
        pipelines = [
            Pipeline(each.without_llm(), stack.enter_context(Database())) for each in variants
        ]
        for page in pages:
            for pipeline in pipelines:
                # Each gets its own fields, because detectors write their notes there.
                pipeline.detect([replace(event, fields={**event.fields}) for event in page.events])
        for pipeline in pipelines:
            pipeline.finish()
            pipeline.settle()
        return [AlertStore(pipeline.database).all() for pipeline in pipelines]
