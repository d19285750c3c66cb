"""OpenTelemetry's batches of logs in OTLP's JSON, as the collector's file exporter writes them."""

from collections.abc import Iterator

from logwarden.core.records import Document


def log_records(batch: object) -> Iterator[Document]:
    """Each record as Elasticsearch would store it."""
    for resource_logs in _objects(batch, "resourceLogs"):
        resource = _pairs(resource_logs.get("resource"), "attributes")
        for scope_logs in _objects(resource_logs, "scopeLogs"):
            for record in _objects(scope_logs, "logRecords"):
                body, time = _value(record.get("body")), record.get("timeUnixNano")
                yield {
                    "@timestamp": None if time in ("0", 0) else time,
                    "observed_timestamp": record.get("observedTimeUnixNano"),
                    "severity_text": record.get("severityText") or "UNSPECIFIED",
                    "body": {"structured" if isinstance(body, dict) else "text": body},
                    "attributes": _pairs(record, "attributes"),
                    "resource": {"attributes": resource},
                }


def _objects(parent: object, key: str) -> list[Document]:
    items = parent.get(key) if isinstance(parent, dict) else None
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []


def _pairs(parent: object, key: str) -> Document:
    return {str(each.get("key")): _value(each.get("value")) for each in _objects(parent, key)}


def _value(wrapped: object) -> object:
    """A value stands under the name of its type, as in {"stringValue": "a"}."""
    match wrapped:
        case {"kvlistValue": pairs}:
            return _pairs(pairs, "values")
        case {"arrayValue": array}:
            return list(map(_value, _objects(array, "values")))
        case dict():
            return next(iter(wrapped.values()), None)
    return None
