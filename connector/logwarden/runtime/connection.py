"""A cluster together with the state that belongs to it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import NoIndexError
from logwarden.core.clock import Clock, now
from logwarden.core.records import DAY, Document, stable_id
from logwarden.core.settings import PromptExample, Settings
from logwarden.inputs.results import MERGED, Selection
from logwarden.llm.judge import Judge
from logwarden.llm.knowledge import Knowledge
from logwarden.outputs.indices import IndexOutput
from logwarden.store.alerts import Closure, ClosureStore
from logwarden.store.database import Database
from logwarden.store.findings import FindingStore
from logwarden.store.outbox import NoticeStore, Outbox

MAX_EXAMPLES = 500
MAX_CLOSURES = 10_000

_ANALYSTS_LABELS: dict[str, Literal["benign", "malicious"]] = {
    "false_positive": "benign",
    "true_positive": "malicious",
}


class Connection:
    def __init__(self, settings: Settings, role: str = "") -> None:
        """`role` is added to the name of the state file, for a process that needs its own."""
        self._settings = settings
        self.cluster = Cluster(settings.elasticsearch)
        self.output = IndexOutput(self.cluster, settings.index_prefix)
        # What was read from one cluster says nothing about another.
        cluster_id = stable_id(self.cluster.info.get("cluster_uuid"))[:8]
        self.state_path = settings.state_dir / f"{settings.index_prefix}-{cluster_id}{role}.db"

    def share_labels(self, judge: Judge | None) -> None:
        """Shows the judge the alerts that analysts have labelled, the latest first."""
        if judge is None:
            return
        body = {
            "size": MAX_EXAMPLES,
            "query": {"terms": {"logwarden.label": list(_ANALYSTS_LABELS)}},
            "sort": [{"@timestamp": {"order": "desc", "unmapped_type": "date"}}],
        }
        hits = self._search("alerts", body)
        examples = [
            PromptExample(event=ours["evidence"][0]["text"], label=_ANALYSTS_LABELS[ours["label"]])
            for ours in (hit["_source"]["logwarden"] for hit in hits)
        ]
        judge.voters.knowledge = Knowledge(self._settings.ollama, examples)

    def learn_closures(self, database: Database) -> None:
        """Asks which incidents analysts have closed, among those that new findings could reach."""
        with database.transaction():
            earliest = FindingStore(database).earliest_touched()
            if earliest is None and not NoticeStore(database).any_owed():
                return
        since = max(0, (earliest or now()) - 2 * DAY)
        recent = {"range": {"event.end": {"gte": since, "format": "epoch_millis"}}}
        closed = {"term": {"logwarden.status": {"value": "closed"}}}
        body = {
            "size": MAX_CLOSURES,
            "query": {"bool": {"filter": [closed, recent], "must_not": [MERGED]}},
            "sort": [{"event.end": {"order": "asc", "unmapped_type": "date"}}],
            "_source": {"includes": ["logwarden.alert_ids", "logwarden.count"]},
        }
        closures = [self._closure(hit, database) for hit in self._search("incidents", body)]
        with database.transaction():
            ClosureStore(database).replace(closures, since)

    def _closure(self, hit: Document, database: Database) -> Closure:
        """If another state wrote the incident, only its alerts' counts say which events it had."""
        id, ours = hit["_id"], hit["_source"]["logwarden"]
        counts: dict[str, int | None] = dict.fromkeys(ours["alert_ids"])
        with database.transaction():
            is_known = (
                ClosureStore(database).is_closed(id)
                or Outbox(database).written(id) == ours["count"]
            )
        if not is_known:
            body = {
                "size": len(counts),
                "query": {"ids": {"values": list(counts)}},
                "_source": {"includes": ["logwarden.count"]},
            }
            counts |= {
                it["_id"]: it["_source"]["logwarden"]["count"]
                for it in self._search("alerts", body)
            }
        return Closure(id, hit["sort"][0], counts)

    def widened(self, start: int, end: int, database: Database) -> tuple[int, int]:
        """A span that also covers the alerts which another state has written about its days.

        An alert is rebuilt from the events that are read, so all of its events must be.
        """
        inside = {"gte": start, "lt": end, "format": "epoch_millis"}
        days = inside | {"gte": start // DAY * DAY, "lt": (end - 1) // DAY * DAY + DAY}
        within = {
            "bool": {"filter": [{"range": {f"event.{it}": inside}} for it in ("start", "end")]}
        }
        body = {
            "size": MAX_CLOSURES,
            "query": {"bool": {"filter": [{"range": {"event.start": days}}], "must_not": [within]}},
            "_source": {"includes": ["event.start", "event.end", "logwarden.count"]},
        }
        hits, clock, times = self._search("alerts", body), Clock(), [start, end - 1]
        with database.transaction():
            for hit in hits:
                if hit["_source"]["logwarden"]["count"] != Outbox(database).written(hit["_id"]):
                    times += filter(None, map(clock.read, hit["_source"]["event"].values()))
        return min(times), max(times) + 1

    def incidents_since(self, start: int) -> Iterator[Document]:
        with suppress(NoIndexError):
            yield from Selection(start).read(self._settings)

    def _search(self, kind: str, body: Document) -> list[Document]:
        return self.cluster.hits(f"{self._settings.index_prefix}-{kind}", body)

    @contextmanager
    def open_state(self) -> Iterator[Database]:
        with Database(self.state_path) as database:
            database.verify()
            yield database
