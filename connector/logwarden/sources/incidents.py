"""Incidents that were written earlier, from the cluster or from a scan's folder."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import Search
from logwarden.errors import InputError
from logwarden.normalize.clock import END_OF_TIME
from logwarden.records import Document
from logwarden.sources.lines import read_blocks
from logwarden.text import lenient_json


def from_cluster(cluster: Cluster, prefix: str, since: int) -> Iterator[Document]:
    merged = {"exists": {"field": "logwarden.merged_into"}}
    search = Search(cluster, f"{prefix}-incidents", "event.end", [merged])
    if search.count(since, END_OF_TIME):
        yield from (hit["_source"] for page in search.pages(since, END_OF_TIME) for hit in page)


def from_folder(folder: Path) -> Iterator[Document]:
    path = folder / "incidents.ndjson"
    for number, line in enumerate(chain.from_iterable(read_blocks(path)), 1):
        try:
            if line.strip():
                yield lenient_json.loads(line)
        except ValueError as error:
            raise InputError(f"{path}:{number} is not valid JSON.") from error
