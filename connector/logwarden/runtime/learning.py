"""Gathers the labels of analysts and of the LLM, and retrains the classifier on them."""

import logging
from collections.abc import Iterator, Sequence
from typing import cast

from logwarden.core.clock import Clock
from logwarden.core.errors import InputError
from logwarden.core.records import Context, Document, Event, stable_id
from logwarden.core.settings import Settings
from logwarden.core.shape import mask
from logwarden.detect.classifier.evidence import CONTEXTS
from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.retraining import Retraining, SiteTrainer, Value
from logwarden.detect.classifier.scoring import Classifier, telling_value
from logwarden.detect.findings import entity_values
from logwarden.detect.verdicts import FLAGGED
from logwarden.inputs.results import read_feedback
from logwarden.parsers.normalizer import Normalizer
from logwarden.runtime.connection import Connection
from logwarden.store.alerts import AlertStore
from logwarden.store.baseline import TemplateStore
from logwarden.store.database import Database
from logwarden.store.learning import Labelled, LabelStore
from logwarden.store.llm import KindStore

log = logging.getLogger(__name__)


class LearningLoop:
    def __init__(self, settings: Settings, connection: Connection, database: Database) -> None:
        self._settings = settings
        self._connection = connection
        self._database = database
        self._store = LabelStore(database)

    def gather(self) -> None:
        """A rule's alerts teach nothing: one failed login does not look like an attack."""
        feedback = list(read_feedback(self._connection.cluster, self._settings.index_prefix))
        with self._database.transaction():
            alerts = AlertStore(self._database)
            for each in feedback:
                alert = alerts.get(each.alert_id)
                values = alert.traces.get(FLAGGED, []) if alert else []
                self._store.add(_label(value, each.is_attack, by_analyst=True) for value in values)
            if self._settings.ollama.qualify:
                self._store.add(self._from_the_llm())

    def add_missed(self, record: str | Document) -> None:
        if not (events := Normalizer(Clock()).normalize([("the given line", record)])):
            raise InputError("That is not an event.")
        label = label_on(events[0], True, Classifier(classifier_folder(self._settings)))
        with self._database.transaction():
            self._store.add([label])

    def retrain(self, recent: Sequence[Value] = ()) -> Retraining | None:
        """None, if there is nothing new to learn. `recent` are values that were lately logged."""
        with self._database.transaction():
            if not self._store.has_untried():
                return None
            labels, trees = self._store.all(), self._store.trees(self._store.in_force())
            templates = TemplateStore(self._database).all()
        usual = recent or [(context, each.text) for each in templates for context in CONTEXTS]
        retraining = SiteTrainer(classifier_folder(self._settings), usual).attempt(labels, trees)
        with self._database.transaction():
            self._store.add_model(*retraining)
        log.info(
            "%s a retrained classifier: %s.",
            "Adopted" if retraining.trees else "Refused",
            retraining.account,
        )
        return retraining

    def _from_the_llm(self) -> Iterator[Labelled]:
        for llm_verdict, traces in KindStore(self._database).judged_samples():
            if (llm_verdict.raises or llm_verdict.clears) and not llm_verdict.is_uncertain:
                yield _label(entity_values(traces)[FLAGGED], llm_verdict.raises, by_analyst=False)


def label_on(event: Event, is_attack: bool, classifier: Classifier) -> Labelled:
    found = classifier.assess(event)
    flagged = telling_value(event, found.field, found.value)
    return _label(flagged, is_attack, by_analyst=True)


def _label(flagged: str, is_attack: bool, by_analyst: bool) -> Labelled:
    context, _, value = flagged.partition(" ")
    return Labelled(
        stable_id(context, mask(value)), cast(Context, context), value, is_attack, by_analyst
    )
