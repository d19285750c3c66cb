"""The stateless half of the pipeline: parsing, scoring and matching each event by itself.

Any number of processes can run it. Its batches go to the one `Pipeline` that holds the state.
"""

from collections.abc import Generator, Iterable, Sequence

from msgspec import Struct, field

from logwarden.core.failures import failure_of, in_parts
from logwarden.core.protocols import Detector, Input
from logwarden.core.records import Activity, Event, Failure, Finding, Raw
from logwarden.core.settings import Settings
from logwarden.correlate.policy import Policy
from logwarden.detect.behaviour import activity_of
from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.scoring import Assessment, Classifier
from logwarden.detect.other_tools import as_reported
from logwarden.detect.sources import Tallies, count_sources
from logwarden.parsers.normalizer import Normalizer, ReadCounts


class Matches(Struct):
    """What the detectors found in a batch, and how many events each host and source had in it."""

    policy: str = ""
    """The fingerprint of the rules, exceptions and models, if another process ran them."""
    findings: list[Finding] = []
    reported: dict[str, int] = {}
    """By an event's reference, the highest severity at which a rule reports it."""
    activity: list[Activity] = []
    sources: Tallies = field(default_factory=Tallies)
    misfits: list[str] = []
    """A message for each trained model whose fields no event so far has had."""


class Batch(Struct):
    """Events on their way through the pipeline. Each step fills in its part, once."""

    events: list[Event]
    records: int = 0
    position: int = 0
    """Where in its input it ends."""
    counts: ReadCounts = ReadCounts()
    """Of the whole input so far."""
    failures: list[Failure] = []
    assessments: list[Assessment] | None = None
    matches: Matches | None = None
    left_out: int = 0
    """How many events a prefilter has taken out."""
    read_before: set[str] = set()
    """The references of events that a daemon is reading again, and has counted already."""


def parse(records: list[Raw], normalizer: Normalizer, position: int = 0) -> Batch:
    events = normalizer.normalize(records)
    return Batch(events, len(records), position, normalizer.counts, normalizer.take_failures())


def parse_all(source: Input, settings: Settings) -> Generator[Batch]:
    """Parses an input. The last batch is empty, and says what could not be read."""
    normalizer, position = Normalizer.of(settings), 0
    for position, records in source.batches(normalizer.skips):
        yield parse(records, normalizer, position)
    yield Batch([], 0, position, normalizer.counts._replace(unread=tuple(source.unread)))


class Analyzer:
    def __init__(self, settings: Settings, site_trees: str | None = None) -> None:
        self.policy = Policy(settings)
        self.classifier = Classifier(classifier_folder(settings), site_trees)

    def analyze(self, batch: Batch) -> tuple[list[Assessment], Matches]:
        """Does the steps that are still to do. An event on which one fails leaves the batch."""
        if batch.assessments is not None and batch.matches is not None:
            return batch.assessments, batch.matches
        whole, matches = batch.events, batch.matches or Matches()

        def work(events: list[Event]) -> tuple[list[Event], list[Assessment]]:
            assessments = (events is whole and batch.assessments) or self.classifier.assess_all(
                events
            )
            if batch.matches is None:
                activity = activity_of(events)
                findings = self.match(events, matches.reported, self.policy.detectors)
                fresh = [event for event in events if event.ref not in batch.read_before]
                matches.sources.update(count_sources(fresh, self.policy.liveness))
                matches.findings += findings
                matches.activity += activity
            return events, assessments

        def give_up(event: Event, error: Exception) -> None:
            batch.failures.append(failure_of(event.ref, "detection", error))

        parts = list(in_parts(whole, work, give_up))
        if batch.matches is None:
            matches.misfits = [model.misfit for model in self.policy.models if model.misfit]
        batch.events = [event for events, _ in parts for event in events]
        batch.assessments, batch.matches = [each for _, part in parts for each in part], matches
        return batch.assessments, matches

    def match(
        self, events: list[Event], reported: dict[str, int], others: Sequence[Detector] = ()
    ) -> list[Finding]:
        """The findings of the rules and of `others`, less the exceptions. Adds to `reported`."""
        findings = list(self.policy.sigma.findings(events))
        for each in findings:
            if each.fired_at is not None:
                reported[each.ref] = max(reported.get(each.ref, 0), self._severity(each))
        findings += (finding for detector in others for finding in detector.findings(events))
        return self.policy.filter.apply(findings, events)

    def unreported(
        self, scored: Iterable[Finding], events: list[Event], reported: dict[str, int]
    ) -> list[Finding]:
        """The classifier's findings on events that no rule reports as severely."""
        findings = [each for each in scored if self._severity(each) > reported.get(each.ref, 0)]
        return self.policy.filter.apply(findings, events)

    def _severity(self, finding: Finding) -> int:
        return as_reported(self.policy.alerting[finding.detector], finding.entity).severity
