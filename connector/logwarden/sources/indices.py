"""Events from a cluster's indices."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from logwarden.cluster.client import Cluster
from logwarden.cluster.mappings import FIELDS, PARCEL_FIELDS
from logwarden.cluster.search import Search
from logwarden.normalize.events import Normalizer
from logwarden.records import Document, Raw
from logwarden.settings import Settings
from logwarden.sources.ahead import Page, Pages, page_of
from logwarden.sources.coverage import blind_spots

log = logging.getLogger(__name__)

INGEST_TIME = "event.ingested"


def by_event_time(cluster: Cluster, pattern: str) -> Search:
    """Never the indices of any logwarden, whatever the pattern. A log may have our fields too."""
    named_like_ours = [
        {"wildcard": {"_index": {"value": f"*-{it}"}}} for it in FIELDS | PARCEL_FIELDS
    ]
    ours = [{"exists": {"field": "logwarden.id"}}, {"bool": {"should": named_like_ours}}]
    excluding = [{"bool": {"filter": ours}}]
    return Search(cluster, pattern.replace(" ", ""), excluding=excluding, gaps=set())


def sources_in(pattern: str) -> list[str]:
    """Each part of a list is followed by itself, so that one that fails stops no other."""
    parts = [part.strip() for part in pattern.split(",") if part.strip()]
    exclusions = [part for part in parts if part.startswith("-")]
    return [",".join([part, *exclusions * ("*" in part)]) for part in parts if part[0] != "-"]


def by_arrival(search: Search) -> list[Search]:
    """Together these see each event once: by its ingest time if it has one, else its own."""
    return [
        replace(search, time_field=INGEST_TIME),
        replace(search, excluding=[*search.excluding, {"exists": {"field": INGEST_TIME}}]),
    ]


def records_of(hits: list[Document]) -> Iterator[Raw]:
    """With the time that the cluster sorted by, for where `_source` has none that we can read."""
    for hit in hits:
        document = hit.get("_source", {})
        document["@indexed"] = hit["sort"][0]
        yield f"{hit['_index']}/{hit['_id']}", document


def pages_of_range(start: int, end: int, settings: Settings) -> Pages:
    """The last is empty, and has the final tally."""
    normalizer = Normalizer.of(settings)
    search = by_event_time(Cluster(settings.elasticsearch), settings.index)
    for hits in search.pages(start, end):
        start = hits[-1]["sort"][0]
        yield page_of(list(records_of(hits)), start, normalizer)
    yield Page([], 0, start, normalizer.tally._replace(unread=tuple(sorted(search.gaps or ()))))


def unread_by_time(cluster: Cluster, pattern: str, start: int) -> list[str]:
    """Warns of each blind spot that may be harmless, and returns the others."""
    searches = (by_event_time(cluster, source) for source in sources_in(pattern))
    spots = [spot for search in searches for spot in blind_spots(search, start)]
    for spot in spots:
        if not spot.is_fault:
            log.warning("%s", spot.text)
    return [spot.text for spot in spots if spot.is_fault]
