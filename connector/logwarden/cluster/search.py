"""Reading a span of time from an index pattern, completely or not at all."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.errors import ClusterError
from logwarden.records import Document

PAGE_SIZE = 2000

_KEEP_ALIVE = "5m"
_WHOLE = {"allow_partial_search_results": "false"}


class NoIndexError(ClusterError):
    pass


@dataclass(frozen=True)
class Search:
    """Spans are half-open, so that neighbouring ones share no event."""

    cluster: Cluster
    pattern: str
    time_field: str = "@timestamp"
    excluding: Sequence[Document] = ()

    def count(self, start: int, end: int) -> int:
        answer = self._ask({"query": self._query(start, end), "track_total_hits": True})
        return int(answer["hits"]["total"]["value"])

    def histogram(self, start: int, end: int, width: int) -> dict[int, int]:
        """How many events each slice of the span holds, without the empty slices."""
        slices = {"field": self.time_field, "fixed_interval": f"{width}ms", "min_doc_count": 1}
        body = {"query": self._query(start, end), "aggs": {"slices": {"date_histogram": slices}}}
        buckets = self._ask(body)["aggregations"]["slices"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}

    def pages(self, start: int, end: int) -> Iterator[list[Document]]:
        """Hits in time order; `hit["sort"][0]` is the time. The next page is fetched meanwhile."""
        with self._point_in_time() as pit, ThreadPoolExecutor(1) as background:
            page = self._page(pit, start, end, None)
            while len(page) == PAGE_SIZE:
                last = page[-1]["sort"]
                following = background.submit(self._page, pit, last[0], end, last)
                yield page
                page = following.result()
            if page:
                yield page

    def _page(self, pit: Document, start: int, end: int, after: list[int] | None) -> list[Document]:
        by_time = {
            self.time_field: {"order": "asc", "unmapped_type": "date", "numeric_type": "date"}
        }
        body = {
            "pit": pit,
            "size": PAGE_SIZE,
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


def _complete(answer: Document) -> Document:
    if answer["timed_out"] or answer["_shards"]["failed"]:
        raise ClusterError("The cluster answered a search only in part.")
    return answer
