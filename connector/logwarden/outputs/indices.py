"""The cluster as an output. Writing twice changes nothing, and analysts' fields are left alone."""

import logging
from collections.abc import Iterator

from logwarden.cluster.client import Cluster, RefusedError, describe_error
from logwarden.cluster.mappings import index_names
from logwarden.cluster.setup import install
from logwarden.outputs.publish import Write
from logwarden.records import Document

log = logging.getLogger(__name__)

# A merged incident is deleted, unless an analyst has worked on it.
_RETIRE = """
def ours = ctx._source.logwarden;
if (ours.status == 'open' && ours.note == null && ours.label == null) { ctx.op = 'delete' }
else { ours.merged_into = params.target }
"""


class IndexOutput:
    def __init__(self, cluster: Cluster, prefix: str) -> None:
        self._cluster = cluster
        self._prefix = prefix
        self._is_installed = False

    def write(self, writes: list[Write]) -> list[bool]:
        due = [write for write in writes if write.document or write.merged_into]
        if not due:
            return [True] * len(writes)
        self._ensure_indices()
        answer = self._cluster.request("POST", "/_bulk", [*self._actions(due)])
        failed = {
            write[:2]: item["update"]
            for write, item in zip(due, answer["items"], strict=True)
            if "error" in item["update"]
            and not (write.merged_into and item["update"]["status"] == 404)
        }
        for (kind, id), item in list(failed.items())[:3]:
            log.warning("%s-%s rejected %s: %s", self._prefix, kind, id, describe_error(item)[1])
        return [write[:2] not in failed for write in writes]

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
        for kind, id, document, merged_into in writes:
            yield {
                "update": {"_index": f"{self._prefix}-{kind}", "_id": id, "retry_on_conflict": 3}
            }
            if document:
                ours = {
                    key: value for key, value in document["logwarden"].items() if key != "status"
                }
                yield {"doc": document | {"logwarden": ours}, "upsert": document}
            else:
                yield {"script": {"source": _RETIRE, "params": {"target": merged_into}}}

    def refresh(self) -> None:
        """Makes what was written searchable now, rather than in a second."""
        if self._is_installed:
            self._cluster.request("POST", f"/{','.join(index_names(self._prefix))}/_refresh")
