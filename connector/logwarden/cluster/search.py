"""Reading a span of time from an index pattern: in order, in bounded pages, and whole."""

import re
import time
from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import json

from logwarden.cluster.client import Cluster, RefusedError, backing_off
from logwarden.core.clock import Clock
from logwarden.core.display import counted
from logwarden.core.errors import ClusterError
from logwarden.core.records import DAY, Document

# wazuh-alerts-4.x-2026.03.02, or .ds-logs-nginx-default-2026.03.02-000007 after a rollover
_DATED = re.compile(r"(.*?)(\d{4})[.-]?(\d\d)[.-]?(\d\d)(-\d{6})?")

PAGE_SIZE = 5000
PAGE_BYTES = 16_000_000
SLICE_EVENTS = 20_000
"""Few enough that a sample shows a run of large documents among them."""
LONGEST_SLICE = 14 * DAY
"""A scroll holds a context on each shard that has events in its slice, and a node allows 500."""

WHAT_CAN_BE_READ = {"allow_partial_search_results": "true", "pre_filter_shard_size": "1000000"}
"""OpenSearch fails a search whose only shard to pass the pre-filter is one that it cannot read."""

_BARS = 100
_SAMPLES = (4, 64)
_KEEP_ALIVE = "5m"
_RESTARTS = 4
_IN_PART = "The cluster answered a search only in part. Check its shards."
# Asking again does not mend these.
_LASTING = ("no_shard_available", "illegal_argument", "query_shard", "class_cast")


def may_reach(index: str, start: int, others: Iterable[str]) -> bool:
    """Whether it may hold events from `start` on. A day is allowed for time zones."""
    if not (found := _DATED.fullmatch(index)):
        return True
    if not found[5]:
        return start < _day_of(found) + 2 * DAY
    siblings = (it for it in map(_DATED.fullmatch, others) if it and it[1] == found[1])
    return not any(it[0] > index and _day_of(it) + 2 * DAY <= start for it in siblings)


def _day_of(found: re.Match[str]) -> float:
    return Clock().read("-".join(found.group(2, 3, 4))) or float("inf")


type Hits = list[Document]


class NoIndexError(ClusterError):
    pass


class PartialError(ClusterError):
    pass


class _LostScrollError(ClusterError):
    pass


class Slice(NamedTuple):
    start: int
    end: int
    events: int


@dataclass(frozen=True)
class Search:
    """Spans are half-open, so that neighbouring ones share no event."""

    cluster: Cluster
    pattern: str
    time_field: str = "@timestamp"
    excluding: Sequence[Document] = ()
    gaps: set[str] | None = None
    """If given, what cannot be read is described here, and the rest is read. If not, it raises."""

    def count(self, start: int, end: int) -> int:
        answer = self._ask(start, {"query": self._query(start, end), "track_total_hits": True})
        return int(answer["hits"]["total"]["value"])

    def histogram(self, start: int, end: int, width: int) -> dict[int, int]:
        """How many events each stretch of the span holds, without the empty ones."""
        bars = {"field": self.time_field, "fixed_interval": f"{width}ms", "min_doc_count": 1}
        body = {
            "query": self._query(start, end),
            "aggregations": {"bars": {"date_histogram": bars}},
        }
        found = self._ask(start, body).get("aggregations", {"bars": {"buckets": []}})
        return {bucket["key"]: bucket["doc_count"] for bucket in found["bars"]["buckets"]}

    def slices(self, start: int, end: int, size: int) -> Iterator[Slice]:
        """Splits the span into slices of up to `size` events, or of one millisecond."""
        width, run = (end - start) // _BARS + 1, None
        for bar, count in self.histogram(start, end, width).items():
            first, last = max(start, bar), min(end, bar + width)
            if run and (run.events + count > size or last - run.start > LONGEST_SLICE):
                yield run
                run = None
            if width > 1 and (count > size or width > LONGEST_SLICE):
                yield from self.slices(first, last, size)
            else:
                run = (
                    Slice(run.start, last, run.events + count) if run else Slice(first, last, count)
                )
        if run:
            yield run

    def pages(self, start: int, end: int) -> Iterator[Hits]:
        """Hits in time order; `hit["sort"][0]` is the time. The next page is fetched meanwhile."""
        rate = self.cluster.settings.max_events_per_second
        with closing(self._pages(start, end)) as pages, ThreadPoolExecutor(1) as background:
            asked_at, page = time.monotonic(), next(pages, None)
            while page:
                if rate:
                    time.sleep(max(0, asked_at + len(page) / rate - time.monotonic()))
                asked_at, following = time.monotonic(), background.submit(next, pages, None)
                yield page
                page = following.result()

    def _pages(self, start: int, end: int) -> Generator[Hits]:
        missing = self.count(start, end)
        for each in self.slices(start, end, SLICE_EVENTS):
            for page in self._pages_of_slice(each):
                missing -= len(page)
                yield page
        if missing > 0 and self.gaps is not None:
            self.gaps.add(vanished(self.pattern, missing))

    def _pages_of_slice(self, span: Slice) -> Iterator[Hits]:
        """If a scroll is lost, as when a node restarts, another takes up where it was."""
        start, size, failures = span.start, self._page_size(span), 0
        read_at_start: set[tuple[str, str]] = set()
        while True:
            try:
                for page in self._scroll(start, span.end, size):
                    if read_at_start and page[0]["sort"][0] == start:
                        page = [hit for hit in page if _identity(hit) not in read_at_start]
                    if not page:
                        continue
                    yield page
                    failures = 0
                    if page[-1]["sort"][0] > start:
                        start, read_at_start = page[-1]["sort"][0], set()
                    first_tied = bisect_left(page, start, key=lambda hit: hit["sort"][0])
                    read_at_start.update(map(_identity, page[first_tied:]))
                return
            except _LostScrollError:
                if (failures := failures + 1) > _RESTARTS:
                    raise
                size = size // 2 + 1  # in case it was too much for the cluster

    def _page_size(self, span: Slice) -> int:
        """No search can ask for so many bytes, so the largest of a random sample decides."""
        at_random = {"random_score": {}, "boost_mode": "replace"}
        query = {"function_score": {"query": self._query(span.start, span.end), **at_random}}
        size = PAGE_SIZE
        for sample in _SAMPLES:
            if span.events > sample:
                hits = self._ask(span.start, {"size": min(sample, size), "query": query})["hits"][
                    "hits"
                ]
                size = min([size, *(PAGE_BYTES // len(json.encode(hit)) + 1 for hit in hits)])
        return size

    def _scroll(self, start: int, end: int, size: int) -> Iterator[Hits]:
        """A point in time would open every shard, and on OpenSearch 2 need `_id` to sort."""
        order = {"order": "asc", "unmapped_type": "date", "numeric_type": "date"}
        body = {
            "size": size,
            "query": self._query(start, end),
            "sort": [{self.time_field: order}],
            "track_total_hits": True,
        }
        answer = self._ask(start, body, scroll=_KEEP_ALIVE, pre_filter_shard_size="1")
        left, scroll_id = answer["hits"]["total"]["value"], answer.get("_scroll_id")
        try:
            while (left := left - len(hits := answer["hits"]["hits"])) > 0:
                if not hits:
                    raise _LostScrollError(_IN_PART)
                yield hits
                answer = self._following(scroll_id)
                scroll_id = answer.get("_scroll_id", scroll_id)
            if hits:
                yield hits
        finally:
            with suppress(ClusterError):  # it expires by itself
                self.cluster.request_once("DELETE", "/_search/scroll", {"scroll_id": [scroll_id]})

    def _following(self, scroll_id: str | None) -> Document:
        """Fetches a scroll's next page. A retry would skip a lost page, so there is none."""
        body = {"scroll": _KEEP_ALIVE, "scroll_id": scroll_id}
        try:
            answer: Document = self.cluster.request_once("POST", "/_search/scroll", body)
        except ClusterError as error:
            raise _LostScrollError(str(error)) from error
        if answer.get("timed_out") or answer["_shards"]["failed"]:
            raise _LostScrollError(_IN_PART)
        return answer

    @backing_off(on=PartialError)
    def _ask(self, start: int, body: Document, **options: str) -> Document:
        options = WHAT_CAN_BE_READ | options
        try:
            body = {"size": 0, "track_total_hits": False, **body}
            answer: Document = self.cluster.request(
                "POST", f"/{self.pattern}/_search", body, **options
            )
        except RefusedError as error:
            if error.kind == "index_not_found_exception":
                raise NoIndexError(f"No index matches {self.pattern}. {error}") from error
            raise
        faults = list(self._faults(answer, start))
        if self.gaps is not None:
            self.gaps.update(faults)
        elif faults:
            raise ClusterError(" ".join(faults))
        if not (answer["_shards"]["total"] or faults):
            raise NoIndexError(f"No index matches {self.pattern} at {self.cluster.url}.")
        return answer

    def _faults(self, answer: Document, start: int) -> Iterator[str]:
        """Raises PartialError for what may pass if it is asked again."""
        shards, remotes = answer["_shards"], answer.get("_clusters", {})
        failures = [(it.get("index"), it["reason"]) for it in shards.get("failures", ())]
        if answer.get("timed_out") or not all(
            it["type"].startswith(_LASTING) for _, it in failures
        ):
            raise PartialError(_IN_PART)
        if absent := remotes.get("total", 0) - remotes.get("successful", 0):
            yield f"{self.pattern}: {counted(absent, 'remote cluster')} did not answer in full."
        broken = {
            index: it["reason"] for index, it in failures if not it["type"].startswith("no_shard")
        }
        yield from (f"{index} cannot be searched: {reason}." for index, reason in broken.items())
        if shards["successful"] < shards["total"] and not broken:
            indices = self.cluster.request(
                "GET", f"/_cluster/health/{self.pattern}", level="indices"
            )["indices"]
            if not (red := [name for name, it in indices.items() if it["status"] == "red"]):
                raise PartialError(_IN_PART)
            yield from (
                f"{it} has a shard that is unavailable."
                for it in red
                if may_reach(it, start, indices)
            )

    def _query(self, start: int, end: int) -> Document:
        span = {self.time_field: {"gte": start, "lt": end, "format": "epoch_millis"}}
        return {"bool": {"filter": [{"range": span}], "must_not": list(self.excluding)}}


def vanished(pattern: str, events: int) -> str:
    lost = counted(events, "event")
    return f"{pattern}: {lost} went missing during the read. An index was closed or deleted."


def _identity(hit: Document) -> tuple[str, str]:
    return hit["_index"], hit["_id"]
