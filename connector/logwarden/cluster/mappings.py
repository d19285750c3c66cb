"""The indices that logwarden writes, and their fields."""

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.errors import ClusterError
from logwarden.records import Document

FORMAT_VERSION = 1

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
        "host.name": _KEYWORD,
        "user.name": _KEYWORD,
        "logwarden.verdict.label": _KEYWORD,
        "logwarden.verdict.score": _FLOAT,
        "logwarden.verdict.by": _KEYWORD,
        "logwarden.needs_review": {"type": "boolean"},
        "logwarden.explanation": _TEXT,
        "logwarden.evidence": _STORED_ONLY,
    },
    "incidents": {
        **_FINDING,
        "logwarden.alert_count": _LONG,
        "logwarden.alert_ids": _KEYWORD,
        "logwarden.former_ids": _KEYWORD,
        "logwarden.merged_into": _KEYWORD,
        "logwarden.timeline": _STORED_ONLY,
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
        "logwarden.source": _KEYWORD,
        "logwarden.events": _LONG,
        "logwarden.skipped": _LONG,
    },
}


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


def install(cluster: Cluster, prefix: str) -> None:
    """Creates what is missing and adds new fields. Safe to repeat."""
    for kind, fields in FIELDS.items():
        index = f"{prefix}-{kind}"
        mappings = {
            "dynamic": "false",
            "_meta": {"logwarden_format": FORMAT_VERSION},
            "properties": nested(fields, via="properties"),
        }
        try:
            cluster.request("PUT", f"/{index}", {"mappings": mappings})
        except RefusedError as error:
            if error.kind != "resource_already_exists_exception":
                raise
            _upgrade(cluster, index, mappings)


def _upgrade(cluster: Cluster, index: str, mappings: Document) -> None:
    for existing in cluster.request("GET", f"/{index}/_mapping").values():
        if existing["mappings"].get("_meta", {}).get("logwarden_format", 0) > FORMAT_VERSION:
            raise ClusterError(f"{index} was written by a newer logwarden. Upgrade to use it.")
    cluster.request("PUT", f"/{index}/_mapping", mappings)
