"""Counts sources without detecting anything: in past events, or in a sample of the cluster."""

from collections.abc import Iterable, Iterator

from logwarden.cluster.client import Cluster
from logwarden.core.records import Document
from logwarden.core.settings import Settings
from logwarden.detect.login_lines import Readings
from logwarden.detect.sigma.liveness import Liveness
from logwarden.detect.sources import Tallies, count_sources
from logwarden.inputs.indices import records_of
from logwarden.parsers.normalizer import Normalizer
from logwarden.runtime.analysis import Batch, parse

SAMPLED_INDICES = 100
SAMPLED_EVENTS = 1000


def sources_of(batches: Iterable[Batch], liveness: Liveness, settings: Settings) -> Tallies:
    tallies, readings = Tallies(), Readings(settings)
    for batch in batches:
        readings.apply_to_all(batch.events)
        tallies.update(count_sources(batch.events, liveness))
    return tallies


def sample(cluster: Cluster, pattern: str, settings: Settings) -> Iterator[Batch]:
    """The latest events of each index that had any in the last day, or else of the pattern."""
    recent = {
        "size": 0,
        "query": {"range": {"@timestamp": {"gte": "now-1d"}}},
        "aggregations": {"indices": {"terms": {"field": "_index", "size": SAMPLED_INDICES}}},
    }
    answer = cluster.request("POST", f"/{pattern}/_search", recent, ignore_unavailable="true")
    buckets = answer.get("aggregations", {}).get("indices", {}).get("buckets", [])
    normalizer = Normalizer.of(settings)
    for index in [bucket["key"] for bucket in buckets] or [pattern]:
        latest: Document = {
            "size": SAMPLED_EVENTS,
            "query": {"exists": {"field": "@timestamp"}},
            "sort": [{"@timestamp": {"order": "desc", "unmapped_type": "date"}}],
        }
        # By way of the pattern, which may be an alias that is all this account can read.
        if buckets:
            latest["query"] = {"bool": {"filter": [latest["query"], {"term": {"_index": index}}]}}
        yield parse(list(records_of(cluster.hits(pattern, latest))), normalizer)
