"""The stages in order. `scan`, `backfill` and `run` differ only in source and output."""

from collections.abc import Iterable
from typing import NamedTuple

from logwarden.detect.behaviour import Behaviour
from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.scoring import Assessment, Classifier
from logwarden.detect.other_tools import weigh_tool_alerts
from logwarden.detect.surroundings import Surroundings
from logwarden.errors import UsageError
from logwarden.failures import failure_of, in_parts
from logwarden.llm.judge import Judge
from logwarden.llm.queue import VerdictQueue
from logwarden.normalize.clock import END_OF_TIME
from logwarden.normalize.events import Normalizer
from logwarden.normalize.templates import TemplateMiner
from logwarden.outputs.publish import Output, publish
from logwarden.records import HOUR, Event, Finding, Raw, Rest, Template
from logwarden.settings import Settings
from logwarden.sources.ahead import Page
from logwarden.state.activity import ActivityStore
from logwarden.state.database import Database
from logwarden.state.dead_letters import DeadLetters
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
        self.dead_letters = DeadLetters(database)
        self._learning_period = round(settings.learning_hours * HOUR)
        self.judge: Judge | None = None
        self._queue: VerdictQueue | None = None
        self._start_afresh()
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
        events = self.normalizer.normalize(raw)
        self.dead_letters.add(self.normalizer.take_failures())
        return self.detect(events)

    def detect_page(self, page: Page) -> Batch:
        self.dead_letters.add(page.failures)
        return self.detect(page.events, page.rest, page.assessments)

    def detect(
        self,
        events: list[Event],
        rest: Rest | None = None,
        assessments: list[Assessment] | None = None,
    ) -> Batch:
        """Turns events into stored findings. If they come from a sieve, so does `rest`."""

        def work(part: list[Event]) -> Batch:
            return self._detect(part, assessments if part is events else None)

        def give_up(event: Event, error: Exception) -> None:
            self.dead_letters.add([failure_of(event.ref, "detection", error)])

        done = Batch([], [], [])
        with self.database.transaction():
            for activity in rest.activity if rest else ():
                ActivityStore(self.database).add(activity)
            for batch in in_parts(events, work, give_up):
                done.events.extend(batch.events)
                done.templates.extend(batch.templates)
                done.assessments.extend(batch.assessments)
            if rest:
                FindingStore(self.database).add(rest.findings)
                self.dead_letters.add(rest.failures)
        self.events += len(done.events) + (rest.events if rest else 0)
        return done

    def _detect(self, events: list[Event], assessments: list[Assessment] | None) -> Batch:
        assessments = assessments or self.classifier.assess_all(events)
        batch = Batch(events, self._miner.mine(events), assessments)
        seen = {template.id: template for template in batch.templates}
        try:
            with self.database.savepoint():
                weigh_tool_alerts(events, self.database)
                self._surroundings.observe(events)
                silences = self._behaviour.observe(events, batch.templates)
                findings = self.policy.findings(events + silences, self._scored(batch))
                FindingStore(self.database).add(findings)
                self._templates.put(seen.values())
                Outbox(self.database).add("templates", seen)
        except Exception:
            self._start_afresh()
            raise
        return batch

    def _start_afresh(self) -> None:
        """Drops what the detectors remember of the state, as after a change that was undone."""
        self._behaviour = Behaviour(self.database, self._learning_period)
        self._surroundings = Surroundings(self.database)
        if self._queue:
            self._queue.forget()

    def settle(self) -> None:
        """Turns the findings that changed into alerts and incidents."""
        Triage(self.database, self.policy, self.dead_letters).settle(self.read_until)

    def deliver(self, output: Output) -> int:
        """Settles, and writes what changed. Returns how many documents were rejected."""
        self.settle()
        return publish(self.database, output, self.dead_letters)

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

    def _scored(self, batch: Batch) -> Iterable[Finding]:
        if self._queue:
            return self._queue.findings(*batch)
        return suspicious_findings(batch.events, batch.assessments)
