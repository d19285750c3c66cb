"""/healthz and /metrics."""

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

from logwarden.daemon.heartbeat import lag_seconds
from logwarden.daemon.source import Source
from logwarden.settings import DaemonSettings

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
