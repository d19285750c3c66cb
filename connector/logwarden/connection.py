"""A cluster together with the state that belongs to it."""

from logwarden.cluster.client import Cluster
from logwarden.outputs.indices import IndexOutput
from logwarden.records import stable_id
from logwarden.settings import Settings
from logwarden.state.database import Database


class Connection:
    def __init__(self, settings: Settings) -> None:
        self.cluster = Cluster(settings.elasticsearch)
        self.output = IndexOutput(self.cluster, settings.index_prefix)
        # What was read from one cluster says nothing about another.
        cluster_id = stable_id(self.cluster.info.get("cluster_uuid"))[:8]
        self.state_path = settings.state_dir / f"{settings.index_prefix}-{cluster_id}.db"

    def open_state(self) -> Database:
        return Database(self.state_path)
