"""A cluster together with the state that belongs to it."""

from typing import Literal

from logwarden.cluster.client import Cluster
from logwarden.llm.judge import Judge
from logwarden.llm.knowledge import Knowledge
from logwarden.outputs.indices import IndexOutput
from logwarden.records import stable_id
from logwarden.settings import Example, Settings
from logwarden.state.database import Database

MAX_EXAMPLES = 500

_ANALYSTS_LABELS: dict[str, Literal["benign", "malicious"]] = {
    "false_positive": "benign",
    "true_positive": "malicious",
}


class Connection:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.cluster = Cluster(settings.elasticsearch)
        self.output = IndexOutput(self.cluster, settings.index_prefix)
        # What was read from one cluster says nothing about another.
        cluster_id = stable_id(self.cluster.info.get("cluster_uuid"))[:8]
        self.state_path = settings.state_dir / f"{settings.index_prefix}-{cluster_id}.db"

    def teach(self, judge: Judge | None) -> None:
        """Shows the judge the alerts that analysts have labelled, the latest first."""
        if judge is None:
            return
        body = {
            "size": MAX_EXAMPLES,
            "query": {"terms": {"logwarden.label": list(_ANALYSTS_LABELS)}},
            "sort": [{"@timestamp": {"order": "desc", "unmapped_type": "date"}}],
        }
        path = f"/{self._settings.index_prefix}-alerts/_search"
        hits = self.cluster.request("POST", path, body, ignore_unavailable="true")["hits"]["hits"]
        examples = [
            Example(event=ours["evidence"][0]["text"], label=_ANALYSTS_LABELS[ours["label"]])
            for ours in (hit["_source"]["logwarden"] for hit in hits)
        ]
        judge.panel.knowledge = Knowledge(self._settings.ollama, examples)

    def open_state(self) -> Database:
        database = Database(self.state_path)
        database.verify()
        return database
