"""Deleting our own old documents. An open incident stays, and so do its alerts."""

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import Search
from logwarden.records import Document


def delete_expired(cluster: Cluster, prefix: str, before: int) -> None:
    def delete(kind: str, query: Document) -> None:
        path = f"/{prefix}-{kind}/_delete_by_query"
        cluster.request("POST", path, {"query": query}, conflicts="proceed")

    still_open = {"term": {"logwarden.status": {"value": "open"}}}
    for hits in Search(cluster, f"{prefix}-incidents", "event.end", [still_open]).pages(0, before):
        of_these = {"terms": {"logwarden.incident_id": [hit["_id"] for hit in hits]}}
        delete("alerts", of_these)
        delete("incidents", of_these)
    for kind, field in (("templates", "event.end"), ("status", "@timestamp")):
        delete(kind, {"range": {field: {"lt": before, "format": "epoch_millis"}}})
