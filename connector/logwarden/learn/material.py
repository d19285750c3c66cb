"""What `train` and `evaluate` are given: files or feedback, as lines, sessions or pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from logwarden.cluster.client import Cluster
from logwarden.errors import UsageError
from logwarden.learn import labelled
from logwarden.learn.evaluation.scorers import RARITY
from logwarden.learn.labelled import Columns, Example
from logwarden.learn.pairs import pairs_of
from logwarden.models.card import GRAPH
from logwarden.models.kinds import KINDS, model_class
from logwarden.models.sessions import Sessions
from logwarden.models.steps import StepModel
from logwarden.settings import Settings
from logwarden.sources.feedback import read_feedback


@dataclass(frozen=True)
class Material:
    files: Sequence[Path]
    """Without any, the stored feedback."""
    columns: Columns = Columns()
    sessions: Sessions | None = None
    by_session: bool | None = None
    """By default, as the models and the labels suggest."""
    by_pair: bool = False
    """Whether the examples are pairs of the alerts that the files raise."""

    @property
    def name(self) -> str:
        return ", ".join(file.name for file in self.files) or "analysts' feedback"

    def suiting(self, kinds: Iterable[str]) -> Self:
        if {GRAPH, RARITY}.isdisjoint(kinds):
            return self
        if not self.files:
            raise UsageError("Links are learnt from files with an incident column, not --feedback.")
        columns = replace(self.columns, group=self.columns.group or "incident", needs_labels=False)
        return replace(self, columns=columns, by_session=False, by_pair=True)

    def unit(self, sessions: Sessions | None) -> str:
        return "pair" if self.by_pair else "session" if sessions else "event"

    def rows(self, settings: Settings) -> list[Example]:
        if self.by_pair:  # each file is a world of its own
            read = (labelled.read_examples([file], settings, self.columns) for file in self.files)
            return [pair for rows in read for pair in pairs_of(rows, settings)]
        if self.files:
            return labelled.read_examples(self.files, settings, self.columns)
        feedback = read_feedback(Cluster(settings.elasticsearch), settings.index_prefix)
        return labelled.feedback_examples(feedback, settings)

    def sessions_for(
        self, rows: Sequence[Example], kinds: Iterable[str], stored: Sessions | None = None
    ) -> Sessions | None:
        """How rows make sessions, or None if each row is judged. `stored` is from a card."""
        classes = [model_class(kind) for kind in kinds if kind in KINDS]
        needs_sessions = any(issubclass(it, StepModel) and it.needs_sessions for it in classes)
        if self.by_session is False:
            if needs_sessions:
                raise UsageError("A model of sessions cannot be judged --by-event.")
            return None
        if needs_sessions or self.by_session or self.sessions:
            return self.sessions or stored or Sessions()
        sessions = stored or Sessions()
        return sessions if labelled.labels_are_about_sessions(rows, sessions) else None

    def examples(self, rows: list[Example], sessions: Sessions | None) -> list[Example]:
        examples = labelled.by_session(rows, sessions) if sessions else rows
        if (named := sessions or self.sessions) and named.field != Sessions().field:
            for row in rows:  # or a model of events would learn which sessions were attacks
                row.events[0].fields.pop(named.field, None)
        return examples
