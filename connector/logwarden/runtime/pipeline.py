"""The stateful half of the pipeline: history, the LLM's queue, windows, alerts and incidents.

Every command runs it. They differ only in their input, their output, and where the stateless half
in `analysis` runs.
"""

from typing import NamedTuple

from logwarden.core.clock import END_OF_TIME
from logwarden.core.errors import UsageError
from logwarden.core.failures import failure_of, in_parts
from logwarden.core.protocols import Output
from logwarden.core.records import HOUR, Event, Finding, Raw, Template
from logwarden.core.settings import Settings
from logwarden.correlate.engine import AlertBuilder
from logwarden.correlate.policy import Policy
from logwarden.detect.behaviour import Behaviour, RateWatch
from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.scoring import Assessment, Classifier
from logwarden.detect.coverage import Coverage, coverage_of
from logwarden.detect.entities import EntityStats
from logwarden.detect.login_lines import Readings
from logwarden.detect.other_tools import weigh_tool_alerts
from logwarden.detect.sources import Tallies, count_as_understood
from logwarden.detect.verdicts import suspicious_findings
from logwarden.enrich.templates import TemplateMiner
from logwarden.llm.judge import Judge
from logwarden.llm.queue import VerdictQueue
from logwarden.parsers.normalizer import Normalizer
from logwarden.runtime.analysis import Analyzer, Batch, parse
from logwarden.runtime.delivery import publish
from logwarden.store.baseline import TemplateStore
from logwarden.store.database import Database
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.findings import FindingStore
from logwarden.store.learning import LabelStore
from logwarden.store.outbox import Outbox
from logwarden.store.retention import enforce_limits

_STATEFUL_FIELDS = frozenset(
    f"logwarden.{name}" for name in ("first", "reading", "signals", "tool_alert")
)
"""An event that has gained one of these is matched again, because rules can read them."""


class Processed(NamedTuple):
    """The events that went through, and beside each its template and its score."""

    events: list[Event]
    templates: list[Template]
    assessments: list[Assessment]


class Pipeline:
    def __init__(self, settings: Settings, database: Database, *, awaits_llm: bool = False) -> None:
        """With `awaits_llm`, events are queued for the LLM even while it is absent."""
        self.database = database
        self.dead_letters = DeadLetters(database)
        self.normalizer = Normalizer.of(settings)
        self.readings = Readings(settings)
        self.events = 0
        self.sources = Tallies()
        self.read_until = 0
        """No more events are expected before this time, so sessions up to it can be judged."""
        self._settings = settings
        self._findings = FindingStore(database)
        self._templates = TemplateStore(database)
        self._learning_period = round(settings.learning_hours * HOUR)
        self._rates = RateWatch(database, self._learning_period)
        self._misfits: list[str] = []
        with database.transaction():
            self.site_model = LabelStore(database).in_force()
            self.site_trees = LabelStore(database).trees(self.site_model)
            self._miner = TemplateMiner(self._templates.all())
        self.analyzer = Analyzer(settings, self.site_trees)
        self.judge: Judge | None = None
        self._queue: VerdictQueue | None = None
        if settings.ollama.enabled:
            judge = Judge(settings, self)
            if judge.is_available() or awaits_llm:
                self.judge, self._queue = judge, VerdictQueue(database, judge.voters.knowledge)
        self._drop_caches()

    @property
    def policy(self) -> Policy:
        return self.analyzer.policy

    def adopt_site_model(self) -> None:
        """Switches to the retrained classifier that is in force, if that has changed."""
        with self.database.transaction():
            store = LabelStore(self.database)
            if (number := store.in_force()) != self.site_model:
                self.site_model, self.site_trees = number, store.trees(number)
                folder = classifier_folder(self._settings)
                self.analyzer.classifier = Classifier(folder, self.site_trees)

    def process(self, records: list[Raw]) -> Processed:
        return self.detect(parse(records, self.normalizer))

    def detect(self, batch: Batch) -> Processed:
        """Stores the batch's findings, in one transaction. A failed event goes to dead letters."""
        assessments, matches = self.analyzer.analyze(batch)

        def observe(events: list[Event]) -> Processed:
            scores = (
                assessments
                if events is batch.events
                else self.analyzer.classifier.assess_all(events)
            )
            return self._observe(events, scores, matches.reported)

        def store(findings: list[Finding]) -> None:
            with self.database.savepoint():
                self._findings.add(findings)

        def give_up(item: Event | Finding, error: Exception) -> None:
            batch.failures.append(failure_of(item.ref, "detection", error))

        done = Processed([], [], [])
        with self.database.transaction():
            for part in in_parts(batch.events, observe, give_up):
                done.events.extend(part.events)
                done.templates.extend(part.templates)
                done.assessments.extend(part.assessments)
            # These come second, because the same finding with its signals noted takes precedence.
            list(in_parts(matches.findings, store, give_up))
            self.match_signals(self._rates.observe(matches.activity))
            self.dead_letters.add(batch.failures)
        self.events += len(done.events) + batch.left_out
        self.sources.update(matches.sources)
        self._misfits = matches.misfits
        return done

    def _observe(
        self, events: list[Event], assessments: list[Assessment], reported: dict[str, int]
    ) -> Processed:
        part = Processed(events, self._miner.mine(events), assessments)
        seen = {template.id: template for template in part.templates}
        try:
            with self.database.savepoint():
                self._read_login_lines(events, part.templates)
                weigh_tool_alerts(events, self.database)
                self._entities.observe(events)
                self._behaviour.observe(events, part.templates)
                marked = [it for it in events if not _STATEFUL_FIELDS.isdisjoint(it.fields)]
                self._findings.add(self.analyzer.match(marked, reported))
                scored = (
                    self._queue.findings(*part)
                    if self._queue
                    else suspicious_findings(events, assessments)
                )
                self._findings.add(self.analyzer.unreported(scored, events, reported))
                self._templates.put(seen.values())
                Outbox(self.database).add("templates", seen)
        except Exception:
            self._drop_caches()
            raise
        return part

    def _read_login_lines(self, events: list[Event], templates: list[Template]) -> None:
        unread = {event.ref for event in self.readings.apply_to_all(events)}
        if unread and self.judge:
            pairs = zip(templates, events, strict=True)
            self.judge.login_lines.add([(its.id, it) for its, it in pairs if it.ref in unread])
        if logins := [event for event in events if "logwarden.reading" in event.fields]:
            self.sources.update(count_as_understood(logins, self.policy.liveness))

    def observe_logins(self, events: list[Event]) -> None:
        """Takes lines again, now that the LLM has read them as logins."""
        self._observe(events, self.analyzer.classifier.assess_all(events), {})

    def match_signals(self, events: list[Event]) -> None:
        """Runs the rules on events that only carry a weak signal, such as a host's silence."""
        self._findings.add(self.analyzer.match(events, {}))

    def _drop_caches(self) -> None:
        """Forgets what the detectors know of the state, as after a change that was rolled back."""
        self._behaviour = Behaviour(self.database, self._learning_period)
        self._entities = EntityStats(self.database)
        if self._queue:
            self._queue.forget()

    def correlate(self) -> None:
        """Turns the findings that changed into alerts and incidents."""
        AlertBuilder(self.database, self.policy, self.dead_letters).correlate(self.read_until)

    def deliver(self, output: Output) -> int:
        """Correlates, and writes what changed. Returns how many documents were rejected."""
        self.correlate()
        return publish(self.database, output, self.dead_letters)

    def finish(self, read_until: int = END_OF_TIME) -> None:
        """Ends a run: closes the sessions, and gives the LLM its time budget."""
        self.read_until = read_until
        if self.judge:
            self.judge.work_within_budget()

    def coverage(self) -> list[Coverage]:
        return coverage_of(self.sources, self.policy.liveness)

    def check_models_fit(self) -> None:
        if self._misfits:
            raise UsageError("\n".join(self._misfits))

    def enforce_limits(self) -> None:
        self.correlate()
        enforce_limits(self.database)
        if self._queue:
            self._queue.forget()
