"""Trying rules or exceptions on past events. Nothing is written or remembered."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from logwarden.cluster.client import Cluster
from logwarden.errors import InputError
from logwarden.normalize.events import Skips
from logwarden.pipeline import Pipeline
from logwarden.records import Alert, Raw
from logwarden.settings import Settings
from logwarden.sources.file_set import FileSet
from logwarden.sources.indices import by_event_time, records_of
from logwarden.state.alerts import AlertStore
from logwarden.state.database import Database


def from_files(paths: Sequence[Path], settings: Settings) -> Iterator[list[Raw]]:
    files = FileSet(paths, settings, Skips())
    yield from (batch for _, batch in files.batches())
    if files.unreadable:
        raise InputError("Not every file could be read.")


def from_cluster(start: int, end: int, settings: Settings) -> Iterator[list[Raw]]:
    search = by_event_time(Cluster(settings.elasticsearch), settings)
    if search.count(start, end):
        yield from map(records_of, search.pages(start, end))


def alerts_under(variants: Sequence[Settings], batches: Iterator[list[Raw]]) -> list[list[Alert]]:
    """The alerts that the same events raise under each variant of the settings."""
    pipelines = [Pipeline(settings.without_llm(), Database()) for settings in variants]
    for batch in batches:
        for pipeline in pipelines:
            pipeline.process(batch)
    for pipeline in pipelines:
        pipeline.finish()
        pipeline.settle()
    return [AlertStore(pipeline.database).all() for pipeline in pipelines]
