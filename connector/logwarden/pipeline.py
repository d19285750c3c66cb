"""The stages in order. `scan`, `backfill` and `run` differ only in source and output."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from logwarden import bundled
from logwarden.detect.classifier.scoring import SUSPICIOUS, Assessment, Classifier
from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.detect.sigma.loading import load_rules
from logwarden.llm.docket import Docket
from logwarden.normalize.clock import Clock
from logwarden.normalize.events import Normalizer
from logwarden.normalize.templates import MAX_TEMPLATES, TemplateMiner
from logwarden.outputs.publish import Output, publish
from logwarden.records import Event, Finding, Raw, Template
from logwarden.settings import Settings
from logwarden.state.database import Database
from logwarden.state.findings import FindingStore
from logwarden.state.outbox import Outbox
from logwarden.state.templates import TemplateStore
from logwarden.triage.decisions import scored_finding
from logwarden.triage.settle import Triage

log = logging.getLogger(__name__)


class Batch(NamedTuple):
    """Events, and beside each what the stages made of it."""

    events: list[Event]
    templates: list[Template]
    assessments: list[Assessment]


class Pipeline:
    def __init__(self, settings: Settings, database: Database, *, with_llm: bool) -> None:
        rule_set = load_rules([bundled.RULES, *settings.rules])
        for problem in rule_set.problems:
            log.warning("Rule not loaded: %s", problem)
        self.database = database
        self.normalizer = Normalizer(Clock(settings.timezone, settings.year))
        self.sigma = SigmaEngine(rule_set)
        self.triage = Triage(database, self.sigma)
        self.events = 0
        self._classifier = Classifier(settings.model_dir)
        self._docket = Docket(database) if with_llm else None
        self._templates = TemplateStore(database)
        with database.transaction():
            self._templates.keep_latest(MAX_TEMPLATES)
            self._miner = TemplateMiner(self._templates.all())

    def process(self, raw: list[Raw]) -> Batch:
        """Turns records into stored findings. `deliver` turns those into alerts."""
        events = self.normalizer.normalize(raw)
        batch = Batch(events, self._miner.mine(events), [*map(self._classifier.assess, events)])
        matches = list(self.sigma.findings(events))
        seen = {template.id: template for template in batch.templates}
        with self.database.transaction():
            FindingStore(self.database).add([*matches, *self._unexplained(batch, matches)])
            self._templates.put(seen.values())
            Outbox(self.database).add("templates", seen)
        self.events += len(events)
        return batch

    def deliver(self, output: Output) -> int:
        """Writes the alerts and incidents that changed. Returns how many were rejected."""
        self.triage.settle()
        return publish(self.database, output)

    def _unexplained(self, batch: Batch, matches: list[Finding]) -> Iterator[Finding]:
        """The classifier's findings, less those on events that a rule reports as gravely."""
        detectors = self.triage.alerting
        reported: dict[str, int] = defaultdict(int)
        for match in matches:
            if match.fired_at is not None:
                reported[match.ref] = max(reported[match.ref], detectors[match.detector].severity)
        for finding in self._scored(batch):
            if detectors[finding.detector].severity > reported[finding.ref]:
                yield finding

    def _scored(self, batch: Batch) -> Iterable[Finding]:
        if self._docket:
            return self._docket.findings(*batch)
        pairs = zip(batch.events, batch.assessments, strict=True)
        return (scored_finding(event, found) for event, found in pairs if found.score >= SUSPICIOUS)
