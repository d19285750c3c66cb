"""A cluster's indices as an input, and what a search of them by time would miss."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.mappings import FIELDS, FORWARD_FIELDS
from logwarden.cluster.search import WHAT_CAN_BE_READ, Search, may_reach
from logwarden.core.clock import now
from logwarden.core.display import counted, listed
from logwarden.core.failures import Skips
from logwarden.core.records import DAY, Document, Raw
from logwarden.core.settings import USUAL_SOURCES, Settings

log = logging.getLogger(__name__)

_EARLIEST = 10**11
"""In 1973. Seconds since the epoch, read as milliseconds, fall before it."""
_MOST_INDICES = 1000

INGEST_TIME = "event.ingested"


class BlindSpot(NamedTuple):
    text: str
    is_fault: bool
    """If not, it may be intended, or concerns few events."""


def blind_spots(search: Search, since: int) -> Iterator[BlindSpot]:
    """`search` is for one part of a list of patterns."""
    cluster, name = search.cluster, search.pattern.partition(",")[0]
    answer = _undated(search)
    is_empty = not (answer["_shards"]["total"] or "_clusters" in answer)
    if not _may_read(cluster, name):
        extent = "not" if is_empty else "only in part"
        is_fault = is_empty and name not in USUAL_SOURCES.split(",")
        yield BlindSpot(
            f"{name} may {extent} be read by this account. See docs/guides/connect-a-cluster.md.",
            is_fault,
        )
    elif is_empty and name not in USUAL_SOURCES.split(","):
        yield BlindSpot(f"No index matches {name}, or none that this account may read.", False)
    if closed := _closed(cluster, search.pattern, since):
        yield BlindSpot(f"Closed, and not read: {listed(closed)}.", False)
    buckets = answer.get("aggregations", {}).get("indices", {}).get("buckets", ())
    undated = {bucket["key"]: bucket["doc_count"] for bucket in buckets}
    sizes = _sizes(search, list(undated)) if undated else {}
    for is_fault in (True, False):
        if names := [it for it in undated if (2 * undated[it] > sizes.get(it, 0)) == is_fault]:
            events = counted(sum(map(undated.__getitem__, names)), "event")
            yield BlindSpot(
                f"Not read: {events} in {listed(names)}, whose @timestamp is missing, is no date "
                "or is over a day ahead. Set it as a date; for seconds, map it as epoch_second.",
                is_fault,
            )


def _undated(search: Search) -> Document:
    dated = {
        "range": {"@timestamp": {"gte": _EARLIEST, "lt": now() + DAY, "format": "epoch_millis"}}
    }
    return _by_index(search, {"bool": {"must_not": [dated, *search.excluding]}})


def _sizes(search: Search, indices: list[str]) -> dict[str, int]:
    buckets = _by_index(search, {"terms": {"_index": indices}})["aggregations"]["indices"][
        "buckets"
    ]
    return {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def _by_index(search: Search, query: Document) -> Document:
    indices = {"terms": {"field": "_index", "size": _MOST_INDICES}}
    body = {"size": 0, "query": query, "aggregations": {"indices": indices}}
    path = f"/{search.pattern}/_search"
    answer: Document = search.cluster.request(
        "POST", path, body, ignore_unavailable="true", **WHAT_CAN_BE_READ
    )
    return answer


def _may_read(cluster: Cluster, name: str) -> bool:
    """Elasticsearch hides what an account may not read, where OpenSearch refuses the search."""
    if cluster.is_elasticsearch and ":" not in name:
        with suppress(RefusedError):  # security is off
            return not cluster.missing_privileges(name, ["read"])
    return True


def _closed(cluster: Cluster, pattern: str, since: int) -> list[str]:
    try:
        found = cluster.request("GET", f"/_resolve/index/{pattern}", expand_wildcards="open,closed")
    except RefusedError:
        return []
    states = {index["name"]: index["attributes"] for index in found["indices"]}
    return [it for it in states if "closed" in states[it] and may_reach(it, since, states)]


def by_event_time(cluster: Cluster, pattern: str) -> Search:
    """A search by @timestamp that leaves out the indices of any logwarden."""
    named_like_ours = [
        {"wildcard": {"_index": {"value": f"*-{it}"}}} for it in FIELDS | FORWARD_FIELDS
    ]
    ours = [{"exists": {"field": "logwarden.id"}}, {"bool": {"should": named_like_ours}}]
    excluding = [{"bool": {"filter": ours}}]
    return Search(cluster, pattern.replace(" ", ""), excluding=excluding, gaps=set())


def sources_in(pattern: str) -> list[str]:
    """Splits a list of patterns into sources, so that one that fails stops no other."""
    parts = [part.strip() for part in pattern.split(",") if part.strip()]
    exclusions = [part for part in parts if part.startswith("-")]
    return [",".join([part, *exclusions * ("*" in part)]) for part in parts if part[0] != "-"]


def by_arrival(search: Search) -> list[Search]:
    """Two searches that find each event once: by its ingest time if it has one, or its own."""
    return [
        replace(search, time_field=INGEST_TIME),
        replace(search, excluding=[*search.excluding, {"exists": {"field": INGEST_TIME}}]),
    ]


def records_of(hits: list[Document]) -> Iterator[Raw]:
    """Turns hits into raw records. `@indexed` is the time that the cluster sorted by."""
    for hit in hits:
        document = hit.get("_source", {})
        document["@indexed"] = hit["sort"][0]
        yield f"{hit['_index']}/{hit['_id']}", document


@dataclass
class IndexInput:
    """The events from `start` up to `end`, in order of time."""

    settings: Settings
    start: int
    end: int
    unread: list[str] = field(default_factory=list)

    def batches(self, skips: Skips) -> Iterator[tuple[int, list[Raw]]]:
        search = by_event_time(Cluster(self.settings.elasticsearch), self.settings.index)
        for hits in search.pages(self.start, self.end):
            yield hits[-1]["sort"][0], list(records_of(hits))
        self.unread += sorted(search.gaps or ())


def unread_by_time(cluster: Cluster, pattern: str, start: int) -> list[str]:
    """Warns of each blind spot that may be harmless, and returns the others."""
    searches = (by_event_time(cluster, source) for source in sources_in(pattern))
    spots = [spot for search in searches for spot in blind_spots(search, start)]
    for spot in spots:
        if not spot.is_fault:
            log.warning("%s", spot.text)
    return [spot.text for spot in spots if spot.is_fault]
