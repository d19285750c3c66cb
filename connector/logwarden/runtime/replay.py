"""The events in dead letters, read from the cluster again and put through the pipeline."""

from collections import defaultdict
from itertools import batched
from typing import NamedTuple

from logwarden.cluster.search import NoIndexError, Search
from logwarden.core.clock import END_OF_TIME
from logwarden.core.records import Failure
from logwarden.core.settings import Settings
from logwarden.inputs.indices import INGEST_TIME, records_of
from logwarden.runtime.connection import Connection
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.dead_letters import DeadLetters

_AT_A_TIME = 1000


class Replayed(NamedTuple):
    done: int
    failed: int
    gone: int
    """No longer in the cluster."""


def dead_letters(settings: Settings) -> list[Failure]:
    with Connection(settings).open_state() as database:
        return DeadLetters(database).all()


def replay(settings: Settings) -> Replayed:
    connection = Connection(settings)
    with connection.open_state() as database:
        pipeline = Pipeline(settings, database)
        by_index = defaultdict[str, list[str]](list)
        for letter in (letters := pipeline.dead_letters.all()):
            index, _, id = letter.ref.partition("/")
            by_index[index].append(id)
        gone = 0
        for index, all_ids in by_index.items():
            for ids in batched(all_ids, _AT_A_TIME, strict=False):
                missing = _replay(pipeline, connection, index, list(ids))
                with database.transaction():
                    pipeline.dead_letters.remove(missing)
                gone += len(missing)
        connection.learn_closures(database)
        pipeline.deliver(connection.output)
        connection.output.refresh()
    failed = pipeline.dead_letters.failed
    return Replayed(max(0, len(letters) - failed - gone), failed, gone)


def _replay(pipeline: Pipeline, connection: Connection, index: str, ids: list[str]) -> set[str]:
    """Returns the references of those that were not found."""
    missing = {f"{index}/{id}" for id in ids}
    others = {"bool": {"must_not": {"ids": {"values": ids}}}}
    for time_field in ("@timestamp", INGEST_TIME):
        try:
            for hits in Search(connection.cluster, index, time_field, [others]).pages(
                0, END_OF_TIME
            ):
                records = [record for record in records_of(hits) if record[0] in missing]
                with pipeline.database.transaction():
                    pipeline.dead_letters.remove(ref for ref, _ in records)
                    pipeline.process(records)
                missing.difference_update(ref for ref, _ in records)
        except NoIndexError:
            break
        if not missing:
            break
    return missing
