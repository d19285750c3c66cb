"""The data of `train` and `evaluate`: files or feedback, as lines, sessions or alert pairs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path
from typing import Self

from logwarden.cluster.client import Cluster
from logwarden.core.errors import InputError, UsageError
from logwarden.core.model_card import GRAPH, Sessions
from logwarden.core.records import SECOND, Alert, Event, Fields
from logwarden.core.settings import Settings
from logwarden.correlate.grouping import edges_from
from logwarden.correlate.links import Linker
from logwarden.inputs.files import BATCH_RECORDS
from logwarden.inputs.results import read_feedback
from logwarden.research.evaluation.scorers import RARITY
from logwarden.research.labelled import (
    Columns,
    LabelledItem,
    by_session,
    feedback_examples,
    labels_are_about_sessions,
    read_examples,
)
from logwarden.research.models.base import (
    KINDS,
    LINK_KINDS,
    SHARED,
    Edge,
    SessionModel,
    model_class,
    silence_between,
)
from logwarden.runtime.analysis import Batch
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.alerts import AlertStore
from logwarden.store.baseline import SightingStore
from logwarden.store.database import Database


@dataclass(frozen=True)
class Dataset:
    files: Sequence[Path]
    """The labelled files. If there are none, analysts' feedback is read from the cluster."""
    columns: Columns = Columns()
    sessions: Sessions | None = None
    by_session: bool | None = None
    """Whether labels are about sessions. None leaves it to the models and the labels."""
    by_pair: bool = False
    """Whether the examples are pairs of the alerts that the files raise."""

    @property
    def name(self) -> str:
        return ", ".join(file.name for file in self.files) or "analysts' feedback"

    def suiting(self, kinds: Iterable[str]) -> Self:
        """Switch to pairs of alerts if any of these kinds of model scores links."""
        if {GRAPH, RARITY}.isdisjoint(kinds):
            return self
        if not self.files:
            raise UsageError("Links are learnt from files with an incident column, not --feedback.")
        columns = replace(self.columns, group=self.columns.group or "incident", needs_labels=False)
        return replace(self, columns=columns, by_session=False, by_pair=True)

    def unit(self, sessions: Sessions | None) -> str:
        return "pair" if self.by_pair else "session" if sessions else "event"

    def rows(self, settings: Settings) -> list[LabelledItem]:
        if self.by_pair:  # alerts of different files are never paired
            read = (read_examples([file], settings, self.columns) for file in self.files)
            return [pair for rows in read for pair in _alert_pairs(rows, settings)]
        if self.files:
            return read_examples(self.files, settings, self.columns)
        feedback = read_feedback(Cluster(settings.elasticsearch), settings.index_prefix)
        return feedback_examples(feedback, settings)

    def sessions_for(
        self, rows: Sequence[LabelledItem], kinds: Iterable[str], stored: Sessions | None = None
    ) -> Sessions | None:
        """How to group rows into sessions, or None not to. `stored` is from a model's card."""
        classes = [model_class(kind) for kind in kinds if kind in KINDS]
        needs_sessions = any(issubclass(it, SessionModel) and it.needs_sessions for it in classes)
        if self.by_session is False:
            if needs_sessions:
                raise UsageError("A model of sessions cannot be judged --by-event.")
            return None
        if needs_sessions or self.by_session or self.sessions:
            return self.sessions or stored or Sessions()
        sessions = stored or Sessions()
        return sessions if labels_are_about_sessions(rows, sessions) else None

    def examples(self, rows: list[LabelledItem], sessions: Sessions | None) -> list[LabelledItem]:
        examples = by_session(rows, sessions) if sessions else rows
        if (named := sessions or self.sessions) and named.field != Sessions().field:
            for row in rows:  # or a model of events would learn which sessions were attacks
                row.events[0].fields.pop(named.field, None)
        return examples


def _alert_pairs(rows: Sequence[LabelledItem], settings: Settings) -> list[LabelledItem]:
    """Pair the alerts that the rows raise. A pair is positive if both are of one incident."""
    incident_of = {row.events[0].ref: row.group for row in rows}

    def truth(alert: Alert) -> str:
        return Counter(incident_of.get(each.ref, "") for each in alert.evidence).most_common()[0][0]

    with Database() as database:
        pipeline = Pipeline(settings.without_llm(), database)
        for batch in batched(rows, BATCH_RECORDS, strict=False):
            pipeline.detect(Batch([row.events[0] for row in batch]))
        pipeline.finish()
        pipeline.correlate()
        linker = Linker(SightingStore(database))
        pairs = [
            _pair(alert, other, edge, incident, is_same=truth(other) == incident)
            for alert in AlertStore(database).all()
            if (incident := truth(alert))
            for other, edge in edges_from(alert, linker, database)
        ]
    if not pairs:
        raise InputError("No alert of a labelled incident shares an entity with another alert.")
    return pairs


def _pair(alert: Alert, other: Alert, edge: Edge, incident: str, *, is_same: bool) -> LabelledItem:
    """An example with a made-up event that describes the pair, for reports and tabular models."""
    id, text = f"{alert.id}-{other.id}", f"{alert.detector.name} / {other.detector.name}"
    shared = edge.graph.edges[0, edge.neighbour + 1, SHARED].tolist()
    fields: Fields = {f"shares {kind}": it for kind, it in zip(LINK_KINDS, shared, strict=True)}
    fields |= {"message": text, "seconds apart": silence_between(alert, other) / SECOND}
    event = Event(alert.evidence[0].ref, alert.start, text, fields, text)
    return LabelledItem(id, [event], is_same, edge=edge, group=incident)
