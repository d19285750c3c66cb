"""Events from a cluster's indices."""

from collections.abc import Iterator

from logwarden.cluster.client import Cluster
from logwarden.cluster.mappings import index_names
from logwarden.cluster.search import Search
from logwarden.normalize.events import Normalizer
from logwarden.records import Document, Raw
from logwarden.settings import Settings
from logwarden.sources.ahead import Page, Pages

INGEST_TIME = "event.ingested"


def by_event_time(cluster: Cluster, settings: Settings) -> Search:
    """Never our own documents, whatever the pattern and whichever logwarden wrote them."""
    ours: list[Document] = [
        {"terms": {"_index": index_names(settings.index_prefix)}},
        {"exists": {"field": "logwarden.id"}},
    ]
    return Search(cluster, settings.index.replace(" ", ""), excluding=ours)


def sources_in(pattern: str) -> list[str]:
    """Each part of a list is followed by itself, so that one that fails stops no other."""
    parts = [part.strip() for part in pattern.split(",") if part.strip()]
    exclusions = [part for part in parts if part.startswith("-")]
    return [",".join([part, *exclusions * ("*" in part)]) for part in parts if part[0] != "-"]


def by_arrival(cluster: Cluster, settings: Settings, source: str) -> list[Search]:
    """Together these see each event once: by its ingest time if it has one, else its own."""
    ours = by_event_time(cluster, settings).excluding
    return [
        Search(cluster, source, INGEST_TIME, ours),
        Search(cluster, source, excluding=[*ours, {"exists": {"field": INGEST_TIME}}]),
    ]


def records_of(hits: list[Document]) -> Iterator[Raw]:
    """With the time that the cluster sorted by, for where `_source` has none that we can read."""
    for hit in hits:
        document = hit.get("_source", {})
        document["@indexed"] = hit["sort"][0]
        yield f"{hit['_index']}/{hit['_id']}", document


def pages_of_range(start: int, end: int, settings: Settings) -> Pages:
    normalizer = Normalizer.of(settings)
    for hits in by_event_time(Cluster(settings.elasticsearch), settings).pages(start, end):
        events = normalizer.normalize(records_of(hits))
        yield Page(events, len(hits), hits[-1]["sort"][0], normalizer.tally)
