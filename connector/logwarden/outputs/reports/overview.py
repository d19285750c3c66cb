"""The riskiest incidents in full, and all of them in totals."""

from collections import Counter
from collections.abc import Iterable

from logwarden.records import Document

MAX_INCIDENTS = 200


class Overview:
    def __init__(self, incidents: Iterable[Document] = (), limit: int = MAX_INCIDENTS) -> None:
        self._incidents: list[Document] = []
        self._limit = limit
        self.by_severity: Counter[str] = Counter()
        self.alerts = 0
        self.start = self.end = ""
        for incident in incidents:
            self.add(incident)

    def add(self, incident: Document) -> None:
        self.by_severity[incident["logwarden"]["severity"]] += 1
        self.alerts += incident["logwarden"]["alert_count"]
        self.start = min(filter(None, (self.start, incident["event"]["start"])))
        self.end = max(self.end, incident["event"]["end"])
        self._incidents.append(incident)
        if len(self._incidents) > 2 * self._limit:
            self._incidents = self.riskiest

    @property
    def riskiest(self) -> list[Document]:
        def rank(incident: Document) -> tuple[float, str, str]:
            event = incident["event"]
            return -event["risk_score"], event["start"], event["id"]

        return sorted(self._incidents, key=rank)[: self._limit]

    @property
    def total(self) -> int:
        return self.by_severity.total()
