"""The indices that logwarden writes, and their fields."""

from logwarden.records import Document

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
    },
}
PARCEL_FIELDS = {"parcels": {"@timestamp": _DATE, "logwarden.id": _KEYWORD}}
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
