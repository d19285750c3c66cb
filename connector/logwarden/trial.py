"""Trying rules or exceptions on past events. Nothing is written or remembered."""

import logging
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
from logwarden.sources.indices import pages_of_range, unread_by_time
from logwarden.state.alerts import AlertStore
from logwarden.state.database import Database


def from_files(paths: Sequence[Path], settings: Settings) -> Iterator[Page]:
    return _whole(pages_of_files(paths, settings))


def from_cluster(start: int, end: int, settings: Settings) -> Iterator[Page]:
    for text in unread_by_time(Cluster(settings.elasticsearch), settings.index, start):
        logging.getLogger(__name__).warning("%s", text)
    return _whole(pages_of_range(start, end, settings))


def _whole(pages: Iterator[Page]) -> Iterator[Page]:
    for page in pages:
        if page.tally.unread:
            raise InputError(f"Not everything could be read: {' '.join(page.tally.unread)}")
        yield page


def alerts_under(variants: Sequence[Settings], pages: Iterator[Page]) -> list[list[Alert]]:
    """The alerts that the same events raise under each variant of the settings."""
    with ExitStack() as stack:
        pipelines = [
            Pipeline(each.without_llm(), stack.enter_context(Database())) for each in variants
        ]
        for page in pages:
            for pipeline in pipelines:
                # Each gets its own fields, because detectors write their notes there.
                own = [replace(event, fields={**event.fields}) for event in page.events]
                pipeline.detect_page(page._replace(events=own, assessments=None))
        for pipeline in pipelines:
            pipeline.finish()
            pipeline.settle()
        return [AlertStore(pipeline.database).all() for pipeline in pipelines]
