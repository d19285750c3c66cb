"""The alerts that analysts have labelled."""

from collections.abc import Iterator

from msgspec import Struct

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import NoIndexError, Search
from logwarden.normalize.clock import END_OF_TIME, Clock
from logwarden.records import Evidence

IS_ATTACK = {"true_positive": True, "false_positive": False}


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
