"""What an index pattern should hold and a search by time would not find."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.index_dates import may_reach
from logwarden.cluster.search import WHAT_CAN_BE_READ, Search
from logwarden.normalize.clock import now
from logwarden.records import DAY, Document
from logwarden.settings import USUAL_SOURCES
from logwarden.text.display import counted, listed

_EARLIEST = 10**11
"""In 1973. Seconds since the epoch, read as milliseconds, fall before it."""
_MOST_INDICES = 1000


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
            f"{name} may {extent} be read by this account. See docs/cluster.md.", is_fault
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
                "or is over a day ahead. Map it as a date, in epoch_second if it is in seconds.",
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
