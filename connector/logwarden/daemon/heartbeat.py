"""The status documents: how the daemon is doing, and where to start if its state is lost."""

from collections.abc import Iterator

from logwarden.cluster.client import Cluster
from logwarden.cluster.mappings import nested
from logwarden.daemon.source import Source
from logwarden.normalize.clock import Clock, as_iso, now
from logwarden.outputs.publish import Write
from logwarden.records import DAY, SECOND, Document, stable_id


def heartbeats(sources: list[Source], figures: dict[str, float]) -> Iterator[Write]:
    for source in sources:
        if not source.is_absent:
            id = stable_id(source.pattern)
            about = {
                "id": id,
                "kind": "heartbeat",
                "source": source.pattern,
                "since": as_iso(source.since),
                "position": as_iso(source.position),
                "lag_seconds": lag_seconds(source.position),
                "error": str(source.error or ""),
            }
            document = nested({"@timestamp": as_iso(now()), "logwarden": about | figures})
            yield Write("status", id, document)


def health_record(figures: Document, drift: dict[str, float], drifting: list[str]) -> Write:
    """A heartbeat is overwritten. These are kept, so that a dashboard can show a history."""
    id = stable_id(figures, now())
    about = {"id": id, "kind": "health", "drift": drift, "drifting": drifting}
    return Write("status", id, {"@timestamp": as_iso(now()), "logwarden": about | figures})


def lag_seconds(position: int) -> float:
    return round(max(0, now() - position) / SECOND, 1)


def read_heartbeats(cluster: Cluster, prefix: str) -> list[Document]:
    body = {"size": 1000, "query": {"exists": {"field": "logwarden.source"}}}
    return sorted(
        (hit["_source"] for hit in cluster.hits(f"{prefix}-status", body)), key=_source_of
    )


def current_status(cluster: Cluster, prefix: str) -> list[Document]:
    """The lag is measured from now, so that it keeps growing when the daemon has stopped."""
    sources = []
    for heartbeat in read_heartbeats(cluster, prefix):
        ours = heartbeat["logwarden"]
        del ours["id"], ours["kind"]
        lag = lag_seconds(_time_in(heartbeat, "position"))
        sources.append(ours | {"lag_seconds": lag, "heartbeat": heartbeat["@timestamp"]})
    return sources


def rebuild_points(cluster: Cluster, prefix: str) -> dict[str, int]:
    """For each source that a daemon has followed, where a new cursor must start.

    That is two whole days before the old position, so that the alerts and incidents which were
    still growing are built again from their beginning, under the same ids.
    """
    points = {}
    for heartbeat in read_heartbeats(cluster, prefix):
        since, position = _time_in(heartbeat, "since"), _time_in(heartbeat, "position")
        points[_source_of(heartbeat)] = max(since, position // DAY * DAY - 2 * DAY)
    return points


def _time_in(heartbeat: Document, key: str) -> int:
    return Clock().read(heartbeat["logwarden"][key]) or 0


def _source_of(heartbeat: Document) -> str:
    return str(heartbeat["logwarden"]["source"])
