"""The cluster as an output. Writing twice changes nothing, and analysts' fields are left alone."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus

from logwarden.cluster.client import TRANSIENT, Cluster, RefusedError, backing_off, describe_error
from logwarden.cluster.mappings import index_names, install
from logwarden.core.clock import as_iso, now
from logwarden.core.protocols import Write
from logwarden.core.records import Document

log = logging.getLogger(__name__)

# A merged incident is deleted, unless an analyst has worked on it.
_RETIRE = """
def ours = ctx._source.logwarden;
if (ours.status == 'open' && ours.note == null && ours.label == null) { ctx.op = 'delete' }
else { ours.merged_into = params.target }
"""
# A closed incident stays as it is.
# Another state folder may have seen more of an alert's events. Its count then stands, and so does
# its whole document, unless ours goes on later.
_MERGE = """
boolean merge(Map into, Map from) {
    boolean changed = false;
    for (def entry : from.entrySet()) {
        def old = into[entry.key];
        if (old instanceof Map && entry.value instanceof Map) { changed |= merge(old, entry.value) }
        else if (old != entry.value) { into[entry.key] = entry.value; changed = true }
    }
    return changed;
}
def stored = ctx._source;
if (stored.logwarden.status == 'closed' && stored.logwarden.alert_ids != null) {
    ctx.op = 'noop'; return
}
def count = stored.logwarden.count;
def start = stored.event.start;
boolean is_fuller = count > params.document.logwarden.count && count != params.earlier_count;
if (is_fuller && stored.event.end.compareTo(params.document.event.end) >= 0
    || !merge(stored, params.document)) { ctx.op = 'noop'; return }
if (is_fuller) {
    stored.logwarden.count = count;
    if (start.compareTo(stored.event.start) < 0) {
        stored.event.start = start; stored['@timestamp'] = start
    }
}
merge(stored.event, params.times);
"""


class _OverloadedError(Exception):
    pass


def _has_failed(write: Write, result: Document) -> bool:
    if write.merged_into and result["status"] == HTTPStatus.NOT_FOUND:
        return False  # it was merged before it was ever written
    return "error" in result or result.get("failure_store") in ("used", "failed")


def _merging(kind: str, document: Document, earlier_count: int | None) -> Document:
    """Elastic Security finds new alerts by when they were first written, as one can be late."""
    ours = {key: value for key, value in document["logwarden"].items() if key != "status"}
    ingested = {"ingested": (moment := as_iso(now()))}
    first, later = (
        (ingested, {}) if kind == "alerts" else (ingested | {"created": moment}, ingested)
    )
    params = {
        "document": document | {"logwarden": ours},
        "earlier_count": earlier_count,
        "times": later,
    }
    return {
        "script": {"source": _MERGE, "params": params},
        "upsert": document | {"event": document["event"] | first},
    }


class IndexOutput:
    def __init__(self, cluster: Cluster, prefix: str) -> None:
        self._cluster = cluster
        self._prefix = prefix
        self._is_installed = False
        self._reasons: set[str] = set()

    def write(self, writes: list[Write]) -> list[bool]:
        due = [write for write in writes if write.document or write.merged_into]
        if due:
            self._ensure_indices()
            with suppress(_OverloadedError):
                self._send(due)
        failed = {write[:2] for write in due}
        return [write[:2] not in failed for write in writes]

    @backing_off(on=_OverloadedError)
    def _send(self, due: list[Write]) -> None:
        """Leaves in `due` what the cluster did not take."""
        answer = self._cluster.request("POST", "/_bulk", [*self._actions(due)])
        results = zip(due, (item["update"] for item in answer["items"]), strict=True)
        failures = [(write, result) for write, result in results if _has_failed(write, result)]
        due[:] = [write for write, _ in failures]
        for _, result in failures:
            if (reason := describe_error(result)[0] or "failure store") not in self._reasons:
                self._reasons.add(reason)
                log.warning(
                    "%s rejected a document: %s", result["_index"], describe_error(result)[1]
                )
        if any(result["status"] in TRANSIENT for _, result in failures):
            raise _OverloadedError

    def _ensure_indices(self) -> None:
        """Checked before each write, or a deleted index would come back with guessed mappings."""
        try:
            names = ",".join(index_names(self._prefix))
            self._cluster.request("HEAD", f"/{names}")
        except RefusedError:
            self._is_installed = False
        if not self._is_installed:
            install(self._cluster, self._prefix)
            self._is_installed = True

    def _actions(self, writes: list[Write]) -> Iterator[Document]:
        for kind, id, document, merged_into, earlier_count in writes:
            yield {
                "update": {"_index": f"{self._prefix}-{kind}", "_id": id, "retry_on_conflict": 3}
            }
            if document and kind in ("alerts", "incidents"):
                yield _merging(kind, document, earlier_count)
            elif document:
                yield {"doc": document, "doc_as_upsert": True}
            else:
                yield {"script": {"source": _RETIRE, "params": {"target": merged_into}}}

    def check_writable(self) -> None:
        """Creates the indices if need be, and asks each to update a document that is not there."""
        self._ensure_indices()
        for index in index_names(self._prefix):
            try:
                self._cluster.request("POST", f"/{index}/_update/absent", {"doc": {}})
            except RefusedError as error:
                if error.status != HTTPStatus.NOT_FOUND:
                    raise

    def refresh(self) -> None:
        """Makes what was written searchable now, rather than in a second."""
        if self._is_installed:
            self._cluster.request("POST", f"/{','.join(index_names(self._prefix))}/_refresh")
