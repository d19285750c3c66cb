"""The indices that logwarden writes: their fields, their creation and their upgrade."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from logwarden.core.errors import ClusterError
from logwarden.core.records import Document
lazy from logwarden.cluster.client import Cluster, RefusedError

log = logging.getLogger(__name__)

FORMAT_VERSION = 2

_KEYWORD = {"type": "keyword", "ignore_above": 1024}
_TEXT = {"type": "match_only_text"}
_DATE = {"type": "date"}
_LONG = {"type": "long"}
_FLOAT = {"type": "float"}
_IP = {"type": "ip"}
_STORED_ONLY = {"type": "object", "enabled": False}

_FINDING: dict[str, Document] = {
    "@timestamp": _DATE,
    "message": _TEXT,
    "ecs.version": _KEYWORD,
    "event.id": _KEYWORD,
    "event.kind": _KEYWORD,
    "event.module": _KEYWORD,
    "event.dataset": _KEYWORD,
    "event.category": _KEYWORD,
    "event.severity": _LONG,
    "event.risk_score": _FLOAT,
    "event.start": _DATE,
    "event.end": _DATE,
    "event.ingested": _DATE,
    "threat.framework": _KEYWORD,
    "threat.tactic.id": _KEYWORD,
    "threat.tactic.name": _KEYWORD,
    "threat.technique.id": _KEYWORD,
    "threat.technique.subtechnique.id": _KEYWORD,
    "related.ip": _IP,
    "related.hosts": _KEYWORD,
    "related.user": _KEYWORD,
    "logwarden.id": _KEYWORD,
    "logwarden.incident_id": _KEYWORD,
    "logwarden.severity": _KEYWORD,
    "logwarden.count": _LONG,
    "logwarden.status": _KEYWORD,
    "logwarden.label": _KEYWORD,
    "logwarden.note": _TEXT,
}

FIELDS: dict[str, dict[str, Document]] = {
    "alerts": {
        **_FINDING,
        "rule.id": _KEYWORD,
        "rule.name": _KEYWORD,
        "rule.author": _KEYWORD,
        "source.ip": _IP,
        "destination.ip": _IP,
        "destination.domain": _KEYWORD,
        "host.name": _KEYWORD,
        "user.name": _KEYWORD,
        "logwarden.tool": _KEYWORD,
        "logwarden.verdict.label": _KEYWORD,
        "logwarden.verdict.score": _FLOAT,
        "logwarden.verdict.by": _KEYWORD,
        "logwarden.earlier_verdict.label": _KEYWORD,
        "logwarden.earlier_verdict.score": _FLOAT,
        "logwarden.earlier_verdict.by": _KEYWORD,
        "logwarden.llm.by": _KEYWORD,
        "logwarden.llm.label": _KEYWORD,
        "logwarden.llm.entropy": _FLOAT,
        "logwarden.needs_review": {"type": "boolean"},
        "logwarden.explanation": _TEXT,
        "logwarden.template": _KEYWORD,
        "logwarden.source_ids": _KEYWORD,
        "logwarden.evidence": _STORED_ONLY,
    },
    "incidents": {
        **_FINDING,
        "event.created": _DATE,
        "logwarden.alert_count": _LONG,
        "logwarden.alert_ids": _KEYWORD,
        "logwarden.former_ids": _KEYWORD,
        "logwarden.merged_into": _KEYWORD,
        "logwarden.title": _KEYWORD,
        "logwarden.entry_point": _KEYWORD,
        "logwarden.indicators.type": _KEYWORD,
        "logwarden.indicators.value": _KEYWORD,
        "logwarden.victims": _KEYWORD,
        "logwarden.notified": _LONG,
        "logwarden.actions": _TEXT,
        "logwarden.timeline": _STORED_ONLY,
        "logwarden.summary": _TEXT,
        "logwarden.report": _TEXT,
    },
    "templates": {
        "@timestamp": _DATE,
        "message": _TEXT,
        "event.start": _DATE,
        "event.end": _DATE,
        "logwarden.id": _KEYWORD,
        "logwarden.template": _KEYWORD,
    },
    "status": {
        "@timestamp": _DATE,
        "logwarden.id": _KEYWORD,
        "logwarden.kind": _KEYWORD,
        "logwarden.source": _KEYWORD,
        "logwarden.since": _DATE,
        "logwarden.position": _DATE,
        "logwarden.lag_seconds": _FLOAT,
        "logwarden.error": _TEXT,
        "logwarden.events": _LONG,
        "logwarden.events_per_second": _FLOAT,
        "logwarden.skipped": _LONG,
        "logwarden.failed": _LONG,
        "logwarden.oversized": _LONG,
        "logwarden.unsent": _LONG,
        "logwarden.llm_queue": _LONG,
        "logwarden.llm_calls": _LONG,
        "logwarden.unsent_notifications": _LONG,
        "logwarden.site_model": _LONG,
        "logwarden.drifting": _KEYWORD,
        "logwarden.drift.flagged_share": _FLOAT,
        "logwarden.drift.score_shift": _FLOAT,
        "logwarden.drift.new_template_share": _FLOAT,
        "logwarden.drift.llm_disagreement": _FLOAT,
        "logwarden.drift.analyst_errors": _FLOAT,
        "logwarden.coverage.source": _KEYWORD,
        "logwarden.coverage.events": _LONG,
        "logwarden.coverage.understood": _LONG,
        "logwarden.coverage.rules": _LONG,
        "logwarden.coverage.watched": {"type": "boolean"},
        "logwarden.coverage.tactics": _KEYWORD,
        "logwarden.coverage.advice": _TEXT,
    },
}
FORWARD_FIELDS = {"parcels": {"@timestamp": _DATE, "logwarden.id": _KEYWORD}}
"""Only a forwarder creates this index."""


def index_names(prefix: str) -> list[str]:
    return [f"{prefix}-{kind}" for kind in FIELDS]


def nested(fields: Document, via: str | None = None) -> Document:
    """Dotted keys as nested objects, with `via` between levels, as mappings have "properties"."""
    tree: Document = {}
    for name, value in fields.items():
        *parents, leaf = name.split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
            if via:
                branch = branch.setdefault(via, {})
        branch[leaf] = value
    return tree


def install(cluster: Cluster, prefix: str, indices: Mapping[str, Document] = FIELDS) -> None:
    """Creates what is missing and upgrades what is older. Safe to repeat."""
    for kind, fields in indices.items():
        index = f"{prefix}-{kind}"
        mappings = {
            "dynamic": "false",
            "_meta": {"logwarden": {"format_version": FORMAT_VERSION}},
            "properties": nested(fields, via="properties"),
        }
        try:
            cluster.request("PUT", f"/{index}", {"mappings": mappings})
        except RefusedError as error:
            if error.kind != "resource_already_exists_exception":
                raise
            if _stored_format(cluster, index) < FORMAT_VERSION:
                _upgrade(cluster, index, mappings)


def _upgrade(cluster: Cluster, index: str, mappings: Document) -> None:
    """Each format so far only adds fields, so earlier documents stay as they are."""
    try:
        cluster.request("PUT", f"/{index}/_mapping", mappings)
    except RefusedError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        log.warning("The new fields of %s are stored, but cannot yet be searched. %s", index, error)


def _stored_format(cluster: Cluster, index: str) -> int:
    (existing,) = cluster.request("GET", f"/{index}/_mapping").values()
    ours = existing["mappings"].get("_meta", {}).get("logwarden", {})
    version: int = ours.get("format_version", 0)
    if version > FORMAT_VERSION:
        raise ClusterError(f"{index} was written by a newer logwarden. Upgrade to use it.")
    return version
