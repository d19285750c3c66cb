"""The alerts that a model of links may join to another: the nearest that share an entity."""

from logwarden.models.graph import MAX_NEIGHBOURS, Edge, Graph
from logwarden.records import Alert
from logwarden.state.alerts import AlertStore
from logwarden.state.database import Database
from logwarden.state.links import LinkStore
from logwarden.triage.links import Linker


def edges_from(alert: Alert, linker: Linker, database: Database) -> list[tuple[Alert, Edge]]:
    """Each after the neighbour that it leads to."""
    nearest = LinkStore(database).nearest(alert, linker.links_of(alert), MAX_NEIGHBOURS)
    neighbours = list(filter(None, map(AlertStore(database).get, nearest)))
    graph = Graph.of([(each, linker.links_of(each)) for each in (alert, *neighbours)])
    return [(each, Edge(graph, place)) for place, each in enumerate(neighbours)]
