"""Events labelled with their incident, as pairs of alerts that do or do not belong together."""

from collections import Counter
from collections.abc import Sequence

from logwarden.errors import InputError
from logwarden.learn.labelled import Example
from logwarden.models.graph import KINDS, SHARED, Edge, silence_between
from logwarden.pipeline import Pipeline
from logwarden.records import SECOND, Alert, Event, Fields
from logwarden.settings import Settings
from logwarden.sources.files import BATCH_RECORDS
from logwarden.state.alerts import AlertStore
from logwarden.state.database import Database
from logwarden.state.habits import HabitStore
from logwarden.triage.links import Linker
from logwarden.triage.neighbours import edges_from


def pairs_of(rows: Sequence[Example], settings: Settings) -> list[Example]:
    """A row's group is its incident. A pair is positive if both alerts are of the same one."""
    with Database() as database:
        return _pairs(rows, settings, database)


def _pairs(rows: Sequence[Example], settings: Settings, database: Database) -> list[Example]:
    pipeline = Pipeline(settings.without_llm(), database)
    for start in range(0, len(rows), BATCH_RECORDS):
        pipeline.detect([row.events[0] for row in rows[start : start + BATCH_RECORDS]])
    pipeline.finish()
    pipeline.settle()

    incident_of = {row.events[0].ref: row.group for row in rows}

    def truth(alert: Alert) -> str:
        return Counter(incident_of.get(each.ref, "") for each in alert.evidence).most_common()[0][0]

    linker = Linker(HabitStore(database))
    pairs = [
        _pair(alert, other, edge, incident, is_one=truth(other) == incident)
        for alert in AlertStore(database).all()
        if (incident := truth(alert))
        for other, edge in edges_from(alert, linker, database)
    ]
    if not pairs:
        raise InputError("No alert of a labelled incident shares an entity with another alert.")
    return pairs


def _pair(alert: Alert, other: Alert, edge: Edge, incident: str, *, is_one: bool) -> Example:
    """Its event describes it, for the report and for the models that take any record."""
    id, text = f"{alert.id}-{other.id}", f"{alert.detector.name} / {other.detector.name}"
    shared = edge.graph.edges[0, edge.neighbour + 1, SHARED].tolist()
    fields: Fields = {f"shares {kind}": it for kind, it in zip(KINDS, shared, strict=True)}
    fields |= {"message": text, "seconds apart": silence_between(alert, other) / SECOND}
    event = Event(alert.evidence[0].ref, alert.start, text, fields, text)
    return Example(id, [event], is_one, edge=edge, group=incident)
