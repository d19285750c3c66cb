"""A test's own indices on a real cluster, and daemons that follow them."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

from logwarden.cluster.client import Cluster
from logwarden.core.clock import Clock, as_iso, now
from logwarden.core.settings import load_settings
from logwarden.parsers.registry import parse_line
from tests.services import wait_for


def shipped(line, moment=None, **fields):
    """The line as a shipper would index it: at its own time, unless one is given."""
    moment = moment or Clock().read(parse_line(line)["@timestamp"])
    return {"@timestamp": as_iso(moment), "message": line, **fields}


def without_references(alerts):
    """A file's lines and a cluster's documents are referred to differently."""
    for alert in alerts:
        alert["event"].pop("ingested", None)
        alert["logwarden"].pop("source_ids", None)
        for evidence in alert["logwarden"]["evidence"]:
            evidence.pop("ref", None)
    return sorted(alerts, key=lambda alert: alert["event"]["id"])


def logged(daemon, text):
    """Waits for the daemon to log a message with this text, and returns the message."""

    def find():
        lines = daemon.log.read_text().split("\n")[:-1]
        messages = (json.loads(line)["message"] for line in lines)
        return next((message for message in messages if text in message), None)

    return wait_for(find)


class Rig(ExitStack):
    def __init__(self, name):
        super().__init__()
        self.name = name
        self.cluster = Cluster(load_settings().elasticsearch)
        self.callback(self._delete_indices)

    def _delete_indices(self):
        for index in self.cluster.request("GET", f"/{self.name}-*"):
            self.cluster.request("DELETE", f"/{index}")

    def ingest(self, events, index="logs"):
        action = {"index": {"_index": f"{self.name}-{index}"}}
        documents = (shipped(each) if isinstance(each, str) else each for each in events)
        body = [part for document in documents for part in (action, document)]
        assert not self.cluster.request("POST", "/_bulk", body, refresh="true")["errors"]

    def ingest_now(self, lines, **fields):
        self.ingest(shipped(line, now(), **fields) for line in lines)

    def documents(self, kind, query=None):
        pattern = f"/{self.name}-{kind}*"
        self.cluster.request("POST", f"{pattern}/_refresh")
        body = {"size": 10_000, "query": query or {"match_all": {}}, "sort": ["@timestamp"]}
        hits = self.cluster.request("POST", f"{pattern}/_search", body)["hits"]["hits"]
        return [hit["_source"] for hit in hits]

    def update(self, kind, id, fields):
        self.cluster.request("POST", f"/{self.name}-{kind}/_update/{id}", {"doc": fields})

    def evidence_count(self):
        return sum(alert["logwarden"]["count"] for alert in self.documents("alerts"))

    def start_daemon(self, *arguments, **options):
        command = [sys.executable, "-m", "logwarden", "run", *arguments]
        log = self.enter_context(NamedTemporaryFile())  # noqa: SIM115
        daemon = self.enter_context(subprocess.Popen(command, stderr=log, **options))
        self.callback(daemon.kill)
        daemon.log = Path(log.name)
        return daemon

    def wait_for_alerts(self, count, query=None, seconds=60):
        wait_for(lambda: len(self.documents("alerts", query)) >= count, seconds)
        return self.documents("alerts", query)
