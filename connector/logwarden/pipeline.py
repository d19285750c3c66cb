"""The stages in order. `scan`, `backfill` and `run` differ only in source and output."""

from collections.abc import Iterable
from typing import NamedTuple

from logwarden.detect.behaviour import Behaviour
from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.scoring import Assessment, Classifier
from logwarden.detect.other_tools import weigh_tool_alerts
from logwarden.detect.surroundings import Surroundings
from logwarden.errors import UsageError
from logwarden.llm.judge import Judge
from logwarden.llm.queue import VerdictQueue
from logwarden.normalize.clock import END_OF_TIME
from logwarden.normalize.events import Normalizer
from logwarden.normalize.templates import TemplateMiner
from logwarden.outputs.publish import Output, publish
from logwarden.records import HOUR, Event, Finding, Raw, Rest, Template
from logwarden.settings import Settings
from logwarden.state.activity import ActivityStore
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore
from logwarden.state.forgetting import enforce_limits
from logwarden.state.labels import LabelStore
from logwarden.state.outbox import Outbox
from logwarden.state.templates import TemplateStore
from logwarden.triage.decisions import suspicious_findings
from logwarden.triage.policy import Policy
from logwarden.triage.settle import Triage


class Batch(NamedTuple):
    """Events, and beside each what the stages made of it."""

    events: list[Event]
    templates: list[Template]
    assessments: list[Assessment]


class Pipeline:
    def __init__(self, settings: Settings, database: Database, *, awaits_llm: bool = False) -> None:
        """With `awaits_llm`, events are queued for the LLM even while it is absent."""
        self.database = database
        self.normalizer = Normalizer.of(settings)
        self.policy = Policy(settings)
        self.events = 0
        self.read_until = 0
        """No more events are expected before this time, so sessions up to it can be judged."""
        self._classifier_folder = classifier_folder(settings)
        self.site_model = -1
        self.adopt_site_model()
        self._behaviour = Behaviour(database, round(settings.learning_hours * HOUR))
        self._surroundings = Surroundings(database)
        self.judge = self._queue = None
        if settings.ollama.enabled:
            judge = Judge(settings, self)
            if judge.is_available() or awaits_llm:
                self.judge, self._queue = judge, VerdictQueue(database, judge.voters.knowledge)
        self._templates = TemplateStore(database)
        with database.transaction():
            self._miner = TemplateMiner(self._templates.all())

    def adopt_site_model(self) -> None:
        """Takes up the retrained classifier that is in force, if that has changed."""
        with self.database.transaction():
            store = LabelStore(self.database)
            if (number := store.in_force()) != self.site_model:
                self.classifier = Classifier(self._classifier_folder, store.trees(number))
                self.site_model = number

    def process(self, raw: list[Raw]) -> Batch:
        return self.detect(self.normalizer.normalize(raw))

    def detect(
        self,
        events: list[Event],
        rest: Rest | None = None,
        assessments: list[Assessment] | None = None,
    ) -> Batch:
        """Turns events into stored findings. If they come from a sieve, so does `rest`."""
        assessments = assessments or self.classifier.assess_all(events)
        batch = Batch(events, self._miner.mine(events), assessments)
        seen = {template.id: template for template in batch.templates}
        with self.database.transaction():
            if rest:
                self._absorb(rest)
            weigh_tool_alerts(events, self.database)
            self._surroundings.observe(events)
            silences = self._behaviour.observe(events, batch.templates)
            findings = self.policy.findings(events + silences, self._scored(batch))
            FindingStore(self.database).add(findings)
            self._templates.put(seen.values())
            Outbox(self.database).add("templates", seen)
        self.events += len(events)
        return batch

    def settle(self) -> None:
        """Turns the findings that changed into alerts and incidents."""
        Triage(self.database, self.policy).settle(self.read_until)

    def deliver(self, output: Output) -> int:
        """Settles, and writes what changed. Returns how many documents were rejected."""
        self.settle()
        return publish(self.database, output)

    def finish(self, read_until: int = END_OF_TIME) -> None:
        """For a run that ends: closes the sessions, and gives the LLM its budget."""
        self.read_until = read_until
        if self.judge:
            self.judge.work_within_budget()

    def check_models_fit(self) -> None:
        if misfits := [each.misfit for each in self.policy.models if each.misfit]:
            raise UsageError("\n".join(misfits))

    def enforce_limits(self) -> None:
        self.settle()
        enforce_limits(self.database)
        if self._queue:
            self._queue.forget()

    def _absorb(self, rest: Rest) -> None:
        for activity in rest.activity:
            ActivityStore(self.database).add(activity)
        FindingStore(self.database).add(rest.findings)
        self.events += rest.events

    def _scored(self, batch: Batch) -> Iterable[Finding]:
        if self._queue:
            return self._queue.findings(*batch)
        return suspicious_findings(batch.events, batch.assessments)
