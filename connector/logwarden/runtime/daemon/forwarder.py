"""A daemon that reads some of the sources for the lead, and the index that carries its batches."""

import logging
import zlib
from base64 import b64decode, b64encode
from collections.abc import Hashable, Iterator
from contextlib import ExitStack
from http import HTTPStatus

from msgspec import Struct, json
from msgspec.structs import replace

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.mappings import FORWARD_FIELDS, install
from logwarden.core.clock import now
from logwarden.core.records import Activity, Event, Finding, Raw, stable_id
from logwarden.core.redaction import redacted
from logwarden.core.settings import Settings
from logwarden.detect.behaviour import FirstSeen
from logwarden.detect.verdicts import suspicious_findings
from logwarden.parsers.normalizer import Normalizer
from logwarden.runtime.analysis import Analyzer, Batch, Matches
from logwarden.runtime.connection import Connection
from logwarden.runtime.daemon.base import Daemon, Reloader
from logwarden.runtime.prefilter import prefilter

log = logging.getLogger(__name__)

_AT_A_TIME = 10_000


class ForwardQueue:
    def __init__(self, cluster: Cluster, prefix: str) -> None:
        self._cluster = cluster
        self._prefix = prefix
        self._index = f"{prefix}-parcels"
        self._damaged: set[str] = set()

    def prepare(self) -> None:
        install(self._cluster, self._prefix, FORWARD_FIELDS)

    def send(self, batch: Batch) -> None:
        time = batch.events[0].time if batch.events else now()
        content = b64encode(zlib.compress(json.encode(batch), 1)).decode()
        id = stable_id(content)
        document = {"@timestamp": time, "logwarden": {"id": id, "parcel": content}}
        self._cluster.request("PUT", f"/{self._index}/_doc/{id}", document)

    def refresh(self) -> None:
        self._cluster.request("POST", f"/{self._index}/_refresh")

    def take(self) -> Iterator[Batch]:
        """Yields the waiting batches, oldest first, and deletes each once it is processed."""
        body = {
            "size": _AT_A_TIME,
            "_source": False,
            "sort": [{"@timestamp": {"order": "asc", "unmapped_type": "date"}}],
        }
        for hit in self._cluster.hits(self._index, body):
            path = f"/{self._index}/_doc/{hit['_id']}"
            if path not in self._damaged and (batches := self._opened(path)):
                yield from batches
                self._cluster.request("DELETE", path)

    def _opened(self, path: str) -> list[Batch] | None:
        try:
            content = self._cluster.request("GET", path)["_source"]["logwarden"]["parcel"]
            return _decoded(zlib.decompress(b64decode(content)))
        except RefusedError as error:
            if error.status != HTTPStatus.NOT_FOUND:  # a search can still list a deleted one
                raise
        except KeyError, TypeError, ValueError, zlib.error:
            log.error("The forwarded batch %s is damaged, and was left as it is.", path)
            self._damaged.add(path)
        return None


class _Rest(Struct):
    """In index format 1, a batch is a pair: its unmatched events, and this."""

    findings: list[Finding]
    activity: list[Activity]


def _decoded(content: bytes) -> list[Batch]:
    if content.startswith(b"{"):
        return [json.decode(content, type=Batch)]
    events, rest = json.decode(content, type=tuple[list[Event], _Rest])
    return [
        Batch(events),
        Batch([], matches=Matches(findings=rest.findings, activity=rest.activity)),
    ]


class Forwarder(Daemon):
    def __init__(self, settings: Settings, since: int, resources: ExitStack) -> None:
        connection = Connection(settings, role=f"-forwarder-{stable_id(settings.index)[:8]}")
        super().__init__(settings, since, connection, resources)
        self._normalizer = Normalizer.of(settings)
        self._analyzer = Analyzer(settings)
        self._sent = FirstSeen[Hashable]()
        self._reloader = Reloader(settings)
        self._forwarded = ForwardQueue(connection.cluster, settings.index_prefix)
        self._forwarded.prepare()

    def process(self, records: list[Raw]) -> None:
        """The page counts as read only once the cluster has stored its batch."""
        batch = prefilter(self._parsed(records), self._analyzer, self._sent)
        self._forwarded.send(self._redacted(batch))

    def _redacted(self, batch: Batch) -> Batch:
        """An attack may lie inside a secret, so the events that lose one are scored here."""
        whole, (assessments, matches) = batch.events, self._analyzer.analyze(batch)
        shown = list(map(redacted, whole))
        cut = [place for place, event in enumerate(whole) if shown[place] is not event]
        scored = suspicious_findings([whole[it] for it in cut], [assessments[it] for it in cut])
        matches.findings += self._analyzer.unreported(scored, whole, matches.reported)
        return replace(batch, events=shown, assessments=None, read_before=set())

    def _before_poll(self) -> None:
        analyzer = self._analyzer
        analyzer.policy = self._reloader.newer_than(analyzer.policy) or analyzer.policy

    def _deliver(self) -> None:
        self._report()

    def _finish(self) -> None:
        self._forwarded.refresh()
