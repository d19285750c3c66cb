"""Reading a span of time from an index pattern, completely or not at all."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.errors import ClusterError
from logwarden.records import Document

PAGE_SIZE = 5000

_KEEP_ALIVE = "5m"
_REOPENINGS = 3
_WHOLE = {"allow_partial_search_results": "false"}


class NoIndexError(ClusterError):
    pass


class PartialError(ClusterError):
    pass


@dataclass(frozen=True)
class Search:
    """Spans are half-open, so that neighbouring ones share no event."""

    cluster: Cluster
    pattern: str
    time_field: str = "@timestamp"
    excluding: Sequence[Document] = ()
    page_size: int | None = None

    def count(self, start: int, end: int) -> int:
        answer = self._ask({"query": self._query(start, end), "track_total_hits": True})
        return int(answer["hits"]["total"]["value"])

    def histogram(self, start: int, end: int, width: int) -> dict[int, int]:
        """How many events each slice of the span holds, without the empty slices."""
        slices = {"field": self.time_field, "fixed_interval": f"{width}ms", "min_doc_count": 1}
        body: Document = {
            "query": self._query(start, end),
            "aggregations": {"slices": {"date_histogram": slices}},
        }
        buckets = self._ask(body | {"track_total_hits": False})["aggregations"]["slices"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}

    def pages(self, start: int, end: int) -> Iterator[list[Document]]:
        """Hits in time order; `hit["sort"][0]` is the time.

        If the point in time is lost, as when it expires, a node restarts or an index is deleted,
        a new one takes up at the last millisecond read.
        """
        read_at_start: set[tuple[str, str]] = set()
        failures = 0
        while True:
            try:
                for page in self._pages_of_one_view(start, end):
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
            except RefusedError, PartialError:
                if (failures := failures + 1) > _REOPENINGS:
                    raise

    def _pages_of_one_view(self, start: int, end: int) -> Iterator[list[Document]]:
        """The next page is fetched while the caller works on this one."""
        rate = self.cluster.settings.max_events_per_second
        with self._point_in_time() as pit, ThreadPoolExecutor(1) as background:
            asked_at, page = time.monotonic(), self._page(pit, start, end, None)
            while page:
                if rate:
                    time.sleep(max(0, asked_at + len(page) / rate - time.monotonic()))
                if len(page) < (self.page_size or PAGE_SIZE):
                    yield page
                    return
                asked_at, last = time.monotonic(), page[-1]["sort"]
                following = background.submit(self._page, pit, last[0], end, last)
                yield page
                page = following.result()

    def _page(self, pit: Document, start: int, end: int, after: list[int] | None) -> list[Document]:
        by_time = {
            self.time_field: {"order": "asc", "unmapped_type": "date", "numeric_type": "date"}
        }
        body = {
            "pit": pit,
            "size": self.page_size or PAGE_SIZE,
            "query": self._query(start, end),
            "sort": [by_time, *self.cluster.dialect.tiebreakers],
            "track_total_hits": False,
            **({"search_after": after} if after else {}),
        }
        answer = _complete(self.cluster.request("POST", "/_search", body, **_WHOLE))
        pit["id"] = answer.get("pit_id", pit["id"])
        hits: list[Document] = answer["hits"]["hits"]
        return hits

    @contextmanager
    def _point_in_time(self) -> Iterator[Document]:
        dialect = self.cluster.dialect
        path = f"/{self.pattern}/{dialect.pit_path}"
        opened = self.cluster.request("POST", path, keep_alive=_KEEP_ALIVE)
        pit = {"id": opened[dialect.pit_key], "keep_alive": _KEEP_ALIVE}
        try:
            _complete(opened)
            yield pit
        finally:
            with suppress(ClusterError):  # it expires by itself
                self.cluster.request("DELETE", f"/{dialect.pit_path}", dialect.closing(pit["id"]))

    def _ask(self, body: Document) -> Document:
        try:
            path = f"/{self.pattern}/_search"
            answer = self.cluster.request("POST", path, {"size": 0, **body}, **_WHOLE)
        except RefusedError as error:
            if error.kind == "index_not_found_exception":
                raise NoIndexError(f"No index matches {self.pattern}. {error}") from error
            raise
        if not answer["_shards"]["total"]:
            raise NoIndexError(f"No index matches {self.pattern} at {self.cluster.url}.")
        return _complete(answer)

    def _query(self, start: int, end: int) -> Document:
        span = {self.time_field: {"gte": start, "lt": end, "format": "epoch_millis"}}
        return {"bool": {"filter": [{"range": span}], "must_not": list(self.excluding)}}


def _identity(hit: Document) -> tuple[str, str]:
    return hit["_index"], hit["_id"]


def _complete(answer: Document) -> Document:
    if answer.get("timed_out") or answer.get("_shards", {}).get("failed"):
        raise PartialError("The cluster answered a search only in part. Check its shards.")
    return answer
