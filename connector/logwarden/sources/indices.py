"""Events from a cluster's indices."""

from logwarden.cluster.client import Cluster
from logwarden.cluster.mappings import index_names
from logwarden.cluster.search import Search
from logwarden.records import Document, Raw
from logwarden.settings import Settings

INGEST_TIME = "event.ingested"


def by_event_time(cluster: Cluster, settings: Settings) -> Search:
    """Never our own documents, whatever the pattern and whichever logwarden wrote them."""
    ours: list[Document] = [
        {"terms": {"_index": index_names(settings.index_prefix)}},
        {"exists": {"field": "logwarden.id"}},
    ]
    return Search(cluster, settings.index, excluding=ours)


def by_arrival(cluster: Cluster, settings: Settings) -> list[Search]:
    """Together these see each event once: by its ingest time if it has one, else its own."""
    ours = by_event_time(cluster, settings).excluding
    return [
        Search(cluster, settings.index, INGEST_TIME, ours),
        Search(cluster, settings.index, excluding=[*ours, {"exists": {"field": INGEST_TIME}}]),
    ]


def records_of(hits: list[Document]) -> list[Raw]:
    return [(f"{hit['_index']}/{hit['_id']}", hit.get("_source", {})) for hit in hits]
