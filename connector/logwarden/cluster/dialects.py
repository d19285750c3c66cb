"""The few places where Elasticsearch and OpenSearch differ."""

from dataclasses import dataclass

from logwarden.records import Document


@dataclass(frozen=True)
class Dialect:
    pit_path: str
    pit_key: str
    tiebreakers: tuple[str, ...]
    """What orders the events of one millisecond, so that paging loses none."""

    def closing(self, pit: str) -> Document:
        return {self.pit_key: pit if self.pit_key == "id" else [pit]}


ELASTICSEARCH = Dialect("_pit", "id", ("_shard_doc",))
# Here _shard_doc repeats from one index to the next, and before 3.5 it cannot be relied on.
OPENSEARCH = Dialect("_search/point_in_time", "pit_id", ("_index", "_shard_doc"))
OLDER_OPENSEARCH = Dialect("_search/point_in_time", "pit_id", ("_index", "_id"))


def dialect_of(version: Document) -> Dialect:
    # Wazuh's indexer is OpenSearch 2 that calls itself Elasticsearch 7.10.2.
    if version.get("distribution") != "opensearch":
        return OLDER_OPENSEARCH if version["number"] == "7.10.2" else ELASTICSEARCH
    major, minor = map(int, version["number"].split(".")[:2])
    return OPENSEARCH if (major, minor) >= (3, 5) else OLDER_OPENSEARCH
