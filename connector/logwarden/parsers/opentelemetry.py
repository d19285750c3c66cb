"""OpenTelemetry's log records, as exporters store them in Elasticsearch and OpenSearch."""

import re

from logwarden.core.records import Fields
from logwarden.parsers.activities import REQUEST, typed
from logwarden.parsers.ecs import renamed

MARKERS = frozenset(
    {
        *("body.text", "severity_text", "severityText", "SeverityNumber", "scope.name"),
        *("observed_timestamp", "observedTimestamp", "observedTime"),
        *("resource.attributes.service.name", "resource.attributes.host.name"),
    }
)
"""A record has at least one of these."""

_PREFIX = re.compile(
    r"(?:(?:resource\.|log\.)?attributes|resource|body\.(?:structured|flattened)|body)\.(?!text$)",
    re.IGNORECASE,
)
# A resource's process is the one that sent the record. It is not a process that has just started.
_SENDER = re.compile(r"resource\.(?:attributes\.)?process[.@]", re.IGNORECASE)
# Data Prepper writes host.name as host@name.
_DOT = re.compile(r"\b@")
# Most of the semantic conventions are ECS's own names. These are the rest, and the older ones.
_NAMES = {
    "@timestamp": ["@timestamp", "time", "timestamp", "observed_timestamp", "observedTimestamp"],
    "event.original": ["log.record.original"],
    "message": ["body.text", "body", "Body"],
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
    inner: Fields = {}
    for name, value in record.items():
        if (prefix := _PREFIX.match(name)) and not _SENDER.match(name):
            inner[_DOT.sub(".", name[prefix.end() :])] = value
    # The syslog receiver's `hostname` is the line's, while the resource may be the collector.
    fields = inner | renamed(inner, {"host.name": ["hostname"]}) | record
    fields = typed(renamed(fields, _NAMES)) | fields
    return REQUEST | fields if "http.request.method" in fields else fields
