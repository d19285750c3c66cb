"""Incidents and labelled alerts that were written earlier, to the cluster or a scan's folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from msgspec import Struct

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import NoIndexError, Search
from logwarden.core.clock import END_OF_TIME, Clock, as_iso
from logwarden.core.decoding import load_json
from logwarden.core.errors import InputError
from logwarden.core.records import Document, Evidence
from logwarden.core.settings import Settings
from logwarden.inputs.text import read_blocks

MERGED = {"exists": {"field": "logwarden.merged_into"}}

IS_ATTACK = {"true_positive": True, "false_positive": False}


@dataclass(frozen=True)
class Selection:
    """The incidents that were active in a span. An id may be one that was merged away."""

    start: int = 0
    end: int = END_OF_TIME
    id: str | None = None

    def read(self, settings: Settings, folder: Path | None = None) -> Iterator[Document]:
        """Raises InputError at once for an id that does not exist."""
        everything = _from_folder(folder) if folder else self._from_cluster(settings)
        found = filter(self._holds, everything)
        first = next(found, None)
        if self.id and first is None:
            raise InputError(f"There is no incident {self.id}.")
        return chain([first] if first else [], found)

    def _holds(self, incident: Document) -> bool:
        event, ours = incident["event"], incident["logwarden"]
        in_span = event["end"] >= as_iso(self.start) and event["start"] < as_iso(self.end)
        return in_span and self.id in (None, ours["id"], *ours["former_ids"])

    def _from_cluster(self, settings: Settings) -> Iterator[Document]:
        named = [{"term": {f"logwarden.{key}": {"value": self.id}}} for key in ("id", "former_ids")]
        search = Search(
            Cluster(settings.elasticsearch),
            f"{settings.index_prefix}-incidents",
            "event.end",
            excluding=[MERGED, *([{"bool": {"must_not": named}}] if self.id else [])],
        )
        for page in search.pages(self.start, END_OF_TIME):
            yield from (hit["_source"] for hit in page)


def _from_folder(folder: Path) -> Iterator[Document]:
    path = folder / "incidents.ndjson"
    for number, line in enumerate(chain.from_iterable(read_blocks(path)), 1):
        if line.strip():
            try:
                incident = load_json(line)
                incident["logwarden"]["timeline"]
            except (ValueError, LookupError, TypeError) as error:
                raise InputError(
                    f"{path}:{number} is not an incident as `scan` writes it."
                ) from error
            yield incident


class Feedback(Struct, frozen=True):
    alert_id: str
    rule_name: str
    is_attack: bool
    evidence: list[Evidence]


def read_feedback(cluster: Cluster, prefix: str) -> Iterator[Feedback]:
    """The oldest alert first."""
    unlabelled = {"bool": {"must_not": {"terms": {"logwarden.label": list(IS_ATTACK)}}}}
    search, clock = Search(cluster, f"{prefix}-alerts", excluding=[unlabelled]), Clock()
    try:
        search.count(0, END_OF_TIME)
    except NoIndexError:
        return
    for hit in (hit for page in search.pages(0, END_OF_TIME) for hit in page):
        alert = hit["_source"]
        evidence = [
            Evidence(clock.read(each["time"]) or 0, each["ref"], each["text"])
            for each in alert["logwarden"]["evidence"]
        ]
        is_attack = IS_ATTACK[alert["logwarden"]["label"]]
        yield Feedback(hit["_id"], alert["rule"]["name"], is_attack, evidence)
