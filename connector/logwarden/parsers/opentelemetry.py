"""OpenTelemetry's log records, as exporters store them in Elasticsearch and OpenSearch."""

import re

from logwarden.core.records import Fields
from logwarden.parsers.activities import REQUEST, typed
from logwarden.parsers.ecs import renamed

MARKERS = frozenset(
    {"body.text", "Body", "severity_text", "severityText", "observed_timestamp", "observedTime"}
    | {"observedTimestamp", "scope.name", "resource.attributes.service.name"}
    | {"resource.attributes.host.name"}
)
"""A record has at least one of these."""

_PREFIX = re.compile(
    r"(?:(?:resource\.|log\.)?attributes|resource|body\.(?:structured|flattened)|body)\.(?!text$)",
    re.IGNORECASE,
)
# Most of the semantic conventions are ECS's own names. These are the rest, and the older ones.
_NAMES = {
    "@timestamp": ["@timestamp", "time", "timestamp", "observed_timestamp", "observedTimestamp"],
    "event.original": ["log.record.original"],
    "message": ["body.text", "body", "Body"],
    "host.name": ["hostname"],
    "host.os.type": ["os.type"],
    "process.name": ["appname"],
    "log.level": ["severity_text", "severityText", "SeverityText"],
    "source.address": ["client.address", "http.client_ip", "network.peer.address", "net.peer.ip"],
    "http.request.method": ["http.method"],
    "http.response.status_code": ["http.status_code"],
    "url.original": ["url.full", "http.url", "http.target"],
    "user_agent.original": ["http.user_agent"],
}


def unwrapped(record: Fields) -> Fields:
    """Adds each attribute, and each part of a structured body, under its own name."""
    inner = {
        name[prefix.end() :].replace("@", ".") if name[prefix.end() :] != "@timestamp" else name: it
        for name, it in record.items()
        if (prefix := _PREFIX.match(name))
    }
    # A resource's process is the one that sent the record, and did not just start.
    fields = {name: it for name, it in inner.items() if _is_about_the_event(name, record)} | record
    fields = typed(renamed(fields, _NAMES)) | fields
    return REQUEST | fields if "http.request.method" in fields else fields


def _is_about_the_event(name: str, record: Fields) -> bool:
    return not (name.startswith("process.") and f"resource.attributes.{name}" in record)
