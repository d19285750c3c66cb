"""Groups alerts into incidents. An incident is the alerts that a chain of links connects."""

from itertools import compress

from msgspec.structs import replace

from logwarden.core.records import Alert, Link, Login, refs_in, stable_id
from logwarden.correlate.links import Linker
from logwarden.research.models.base import MAX_NEIGHBOURS, Edge, Graph, LinkModel
from logwarden.store.alerts import AlertStore, ClosureStore, LinkStore
from logwarden.store.baseline import LoginStore, SightingStore
from logwarden.store.database import Database
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.outbox import NoticeStore, Outbox


def edges_from(alert: Alert, linker: Linker, database: Database) -> list[tuple[Alert, Edge]]:
    """The nearest alerts that share an entity with this one, each with its graph edge."""
    nearest = LinkStore(database).nearest(alert, linker.links_of(alert), MAX_NEIGHBOURS)
    neighbours = list(filter(None, map(AlertStore(database).get, nearest)))
    graph = Graph.of([(each, linker.links_of(each)) for each in (alert, *neighbours)])
    return [(each, Edge(graph, place)) for place, each in enumerate(neighbours)]


class IncidentGrouper:
    def __init__(
        self, database: Database, model: LinkModel | None, dead_letters: DeadLetters
    ) -> None:
        """Without a model, the rarity weights decide which links hold."""
        self._database = database
        self._model = model
        self._dead_letters = dead_letters
        self._weakened: list[str] = []
        self._alerts = AlertStore(database)
        self._links = LinkStore(database)
        self._logins = LoginStore(database)
        self._closures = ClosureStore(database)
        self._notices = NoticeStore(database)
        self._outbox = Outbox(database)
        self._linker = Linker(SightingStore(database))

    def file(self, alert: Alert) -> None:
        """Stores a new or changed alert, joining every incident that it connects."""
        alert = replace(alert, login=self._login_behind(alert))
        self._alerts.put(alert)
        if closed := self._closures.incident_of(alert.id):
            self._alerts.assign(alert.id, closed)
            self._announce(closed, [alert.id])
            return
        links = self._linker.links_of(alert)
        if _covers(links, self._links.of_alert(alert.id)):
            self._join(alert, links)
        else:
            self._weakened.append(alert.id)

    def follow_new_logins(self) -> None:
        for alert_id in self._logins.take_affected_alerts():
            if alert := self._alerts.get(alert_id):
                with (
                    self._dead_letters.catching("correlation", refs_in([alert])),
                    self._database.savepoint(),
                ):
                    self.file(alert)

    def regroup(self) -> None:
        """Late events have weakened links, so incidents may fall apart. Each is looked at once."""
        done = set[str]()
        for id in self._weakened:
            if id not in done and (alert := self._alerts.get(id)):
                members = self._alerts.of_incident(alert.incident_id)
                done.update(member.id for member in members)
                with (
                    self._dead_letters.catching("correlation", refs_in([alert])),
                    self._database.savepoint(),
                ):
                    self._regroup(alert.incident_id, members)

    def _login_behind(self, alert: Alert) -> Login | None:
        if alert.ips or not alert.hosts:
            return None
        logins = (self._logins.latest(alert.hosts[0], user, alert.start) for user in alert.users)
        return next(filter(None, logins), None)

    def _join(self, alert: Alert, links: list[Link]) -> None:
        """An incident is named after the alert that was raised first.

        That keeps its id as it grows, and gives it the same id whatever order events came in.
        """
        self._links.put(alert.id, links)
        related = {
            each for each in self._reached(alert, links) if not self._closures.is_closed(each)
        }
        if not alert.incident_id or self._closures.is_closed(alert.incident_id):
            self._alerts.assign(alert.id, own := named_after(alert.id))
            related.add(own)
        else:
            related.add(alert.incident_id)
        _, founder = min(map(self._alerts.first_raised, related - {""}))
        incident_id = named_after(founder)
        moved = [alert.id]
        for former in related - {"", incident_id}:
            moved += self._alerts.move(former, incident_id)
            self._links.move_reach(former, incident_id)
            if alert.incident_id or former != named_after(alert.id):
                self._alerts.record_merge(former, incident_id)
                self._outbox.add("incidents", [former])
        self._links.extend_reach(incident_id, links)
        self._announce(incident_id, moved)

    def _reached(self, alert: Alert, links: list[Link]) -> set[str]:
        if self._model is None:
            return set[str]().union(*map(self._links.incidents_reached, links))
        if not (found := edges_from(alert, self._linker, self._database)):
            return set()
        neighbours, edges = zip(*found, strict=True)
        holding = self._model.score_edges(edges) >= self._model.threshold
        return {each.incident_id for each in compress(neighbours, holding)}

    def _regroup(self, incident_id: str, members: list[Alert]) -> None:
        earlier_ids = [incident_id, *self._alerts.former_ids(incident_id)]
        self._links.drop_reach(incident_id)
        for member in members:
            self._links.put(member.id, [])
            self._alerts.assign(member.id, "")
        for member in members:
            self._join(replace(member, incident_id=""), self._linker.links_of(member))
        founder = min(members, key=lambda each: (each.raised, each.id))
        namesakes = {named_after(member.id): member for member in members}
        for id in earlier_ids:
            heir = self._alerts.get(namesakes.get(id, founder).id)
            if heir and heir.incident_id != id:
                self._alerts.record_merge(id, heir.incident_id)
        self._outbox.add("incidents", earlier_ids)

    def _announce(self, incident_id: str, alert_ids: list[str]) -> None:
        self._outbox.add("alerts", alert_ids)
        self._outbox.add("incidents", [incident_id])
        self._notices.note_change(incident_id)


def named_after(alert_id: str) -> str:
    return stable_id("incident", alert_id)


def _covers(links: list[Link], earlier: dict[str, tuple[int, int]]) -> bool:
    spans = {link.key: link for link in links}
    return all(
        key in spans and spans[key].start <= start and end <= spans[key].end
        for key, (start, end) in earlier.items()
    )
