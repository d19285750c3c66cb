"""How the daemon is doing: its status documents, /healthz and /metrics."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Protocol

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from logwarden.cluster.client import Cluster
from logwarden.cluster.mappings import nested
from logwarden.core.clock import Clock, as_iso, now
from logwarden.core.protocols import Write
from logwarden.core.records import DAY, SECOND, Document, stable_id
from logwarden.core.settings import DaemonSettings
from logwarden.runtime.daemon.source import Source

log = logging.getLogger(__name__)

_METRICS = {
    "events": (CounterMetricFamily, "Events read."),
    "skipped": (CounterMetricFamily, "Records that could not be read."),
    "oversized": (CounterMetricFamily, "Events flagged for their length."),
    "llm_calls": (CounterMetricFamily, "Questions put to the LLM."),
    "events_per_second": (GaugeMetricFamily, "The rate since the previous heartbeat."),
    "failed": (GaugeMetricFamily, "Events that wait in dead letters."),
    "unsent": (GaugeMetricFamily, "Documents that the cluster has yet to accept."),
    "unsent_notifications": (GaugeMetricFamily, "Notifications that wait for their channel."),
    "llm_queue": (GaugeMetricFamily, "Kinds of event that wait for the LLM."),
}


def heartbeats(sources: list[Source], figures: dict[str, float]) -> Iterator[Write]:
    for source in sources:
        if not source.is_absent:
            id = stable_id(source.pattern)
            about = {
                "id": id,
                "kind": "heartbeat",
                "source": source.pattern,
                "since": as_iso(source.since),
                "position": as_iso(source.position),
                "lag_seconds": lag_seconds(source.position),
                "error": str(source.error or ""),
            }
            document = nested({"@timestamp": as_iso(now()), "logwarden": about | figures})
            yield Write("status", id, document)


def health_record(figures: Document, drift: dict[str, float], drifting: list[str]) -> Write:
    """A heartbeat is overwritten. These are kept, so that a dashboard can show a history."""
    id = stable_id(figures, now())
    about = {"id": id, "kind": "health", "drift": drift, "drifting": drifting}
    return Write("status", id, {"@timestamp": as_iso(now()), "logwarden": about | figures})


def lag_seconds(position: int) -> float:
    return round(max(0, now() - position) / SECOND, 1)


def read_heartbeats(cluster: Cluster, prefix: str) -> list[Document]:
    body = {"size": 1000, "query": {"exists": {"field": "logwarden.source"}}}
    return sorted(
        (hit["_source"] for hit in cluster.hits(f"{prefix}-status", body)), key=_source_of
    )


def current_status(cluster: Cluster, prefix: str) -> list[Document]:
    """The lag is measured from now, so that it keeps growing when the daemon has stopped."""
    sources = []
    for heartbeat in read_heartbeats(cluster, prefix):
        ours = heartbeat["logwarden"]
        del ours["id"], ours["kind"]
        lag = lag_seconds(_time_in(heartbeat, "position"))
        sources.append(ours | {"lag_seconds": lag, "heartbeat": heartbeat["@timestamp"]})
    return sources


def rebuild_points(cluster: Cluster, prefix: str) -> dict[str, int]:
    """For each source that a daemon has followed, where a new cursor must start.

    That is two whole days before the old position, so that the alerts and incidents which were
    still growing are built again from their beginning, under the same ids.
    """
    points = {}
    for heartbeat in read_heartbeats(cluster, prefix):
        since, position = _time_in(heartbeat, "since"), _time_in(heartbeat, "position")
        points[_source_of(heartbeat)] = max(since, position // DAY * DAY - 2 * DAY)
    return points


def _time_in(heartbeat: Document, key: str) -> int:
    return Clock().read(heartbeat["logwarden"][key]) or 0


def _source_of(heartbeat: Document) -> str:
    return str(heartbeat["logwarden"]["source"])


class Observed(Protocol):
    sources: list[Source]
    figures: dict[str, float]

    def faults(self) -> list[str]: ...


class _Metrics(Collector):
    def __init__(self, daemon: Observed) -> None:
        self._daemon = daemon

    def collect(self) -> Iterator[Metric]:
        for name, value in self._daemon.figures.items():
            family, description = _METRICS[name]
            yield family(f"logwarden_{name}", description, value)
        lag = GaugeMetricFamily(
            "logwarden_lag_seconds", "How far reading is behind.", None, ["source"]
        )
        for source in self._daemon.sources:
            if not source.is_absent:
                lag.add_metric([source.pattern], lag_seconds(source.position))
        yield lag


@contextmanager
def serving(daemon: Observed, settings: DaemonSettings) -> Iterator[None]:
    registry = CollectorRegistry()
    registry.register(_Metrics(daemon))

    class Handler(BaseHTTPRequestHandler):
        timeout = 5

        def do_GET(self) -> None:
            if self.path == "/metrics":
                self._send(HTTPStatus.OK, generate_latest(registry))
            elif self.path != "/healthz":
                self._send(HTTPStatus.NOT_FOUND, b"Try /healthz or /metrics.\n")
            elif faults := daemon.faults():
                self._send(HTTPStatus.SERVICE_UNAVAILABLE, "\n".join([*faults, ""]).encode())
            else:
                self._send(HTTPStatus.OK, b"ok\n")

        def _send(self, status: HTTPStatus, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", CONTENT_TYPE_LATEST)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    try:
        server = ThreadingHTTPServer((settings.http_host, settings.http_port), Handler)
    except OSError as error:  # detection matters more than its metrics
        log.error("No /healthz or /metrics: %s. Set daemon.http_port.", error.strerror)
        yield
        return
    log.info("Serving /healthz and /metrics on %s:%d.", settings.http_host, server.server_port)
    Thread(target=server.serve_forever, daemon=True).start()
    with server:
        yield
        server.shutdown()
