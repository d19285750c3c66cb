"""An analyst's decision, written to the fields that are the analysts' own."""

import glob
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Literal

import yaml

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import Search
from logwarden.core.clock import END_OF_TIME, as_datetime, now
from logwarden.core.errors import ClusterError
from logwarden.core.records import Document
from logwarden.core.settings import Settings
from logwarden.inputs.results import Selection

EXCEPTION_DAYS = 180
MAX_EXCEPTIONS = 10

_ENTITIES = {"ip": ("source", "ip"), "host": ("host", "name"), "user": ("user", "name")}
_APPLY = """
def ours = ctx._source.logwarden;
if (params.status != null) { ours.status = params.status }
if (params.label != null) { ours.label = params.label }
if (params.note != null) {
    ours.note = ours.note == null ? params.note : ours.note + params.separator + params.note
}
"""


@dataclass(frozen=True)
class Decision:
    status: Literal["open", "closed"] | None
    label: Literal["true_positive", "false_positive"] | None
    note: str | None


def record(id: str, decision: Decision, settings: Settings) -> tuple[str, list[Document]]:
    """Returns what the id stood for, and the alerts concerned."""
    cluster, prefix = Cluster(settings.elasticsearch), settings.index_prefix
    if alerts := _alerts_with(cluster, prefix, "id", id):
        _apply(cluster, {(f"{prefix}-alerts", id): decision})
        return f"alert {id}", alerts
    id = next(Selection(id=id).read(settings))["logwarden"]["id"]
    alerts = _alerts_with(cluster, prefix, "incident_id", id)
    without_note = Decision(decision.status, decision.label, note=None)
    changes = {(f"{prefix}-alerts", alert["logwarden"]["id"]): without_note for alert in alerts}
    _apply(cluster, changes | {(f"{prefix}-incidents", id): decision})
    return f"incident {id}", alerts


def _alerts_with(cluster: Cluster, prefix: str, key: str, value: str) -> list[Document]:
    others = {"bool": {"must_not": {"term": {f"logwarden.{key}": {"value": value}}}}}
    search = Search(cluster, f"{prefix}-alerts", excluding=[others])
    return [hit["_source"] for page in search.pages(0, END_OF_TIME) for hit in page]


def _apply(cluster: Cluster, changes: dict[tuple[str, str], Decision]) -> None:
    def actions() -> Iterator[Document]:
        for (index, id), decision in changes.items():
            yield {"update": {"_index": index, "_id": id, "retry_on_conflict": 3}}
            yield {"script": {"source": _APPLY, "params": asdict(decision) | {"separator": "\n"}}}

    answer = cluster.request("POST", "/_bulk", [*actions()], refresh="true")
    if answer["errors"]:
        error = next(filter(None, (item["update"].get("error") for item in answer["items"])))
        raise ClusterError(f"The decision was not recorded in full: {error.get('reason')}.")


def narrowest_exceptions(alerts: list[Document], reason: str | None) -> str:
    """YAML exceptions for these alerts: each one's rule, with all that its events share."""
    conditions = {tuple(_conditions(alert)) for alert in alerts}
    expires = (as_datetime(now()) + timedelta(days=EXCEPTION_DAYS)).date()
    entries = [
        {"reason": reason or "False positive", **dict(each), "expires": expires.isoformat()}
        for each in sorted(conditions)[:MAX_EXCEPTIONS]
        if len(each) > 1  # a rule alone would switch it off everywhere
    ]
    return yaml.safe_dump(entries, sort_keys=False, width=10_000) if entries else ""


def _conditions(alert: Document) -> Iterator[tuple[str, str]]:
    yield "rule", alert["rule"]["name"]
    if tool := alert["logwarden"].get("tool"):
        yield "tool", glob.escape(tool)
    for name, (group, key) in _ENTITIES.items():
        if isinstance(only := alert.get(group, {}).get(key), str):
            yield name, glob.escape(only)
    destination = alert.get("destination", {})
    if isinstance(only := destination.get("domain") or destination.get("ip"), str):
        yield "destination", only
    if template := alert["logwarden"].get("template"):
        yield "template", template
