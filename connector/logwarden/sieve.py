"""Detection that needs no state, so that any number of processes can share it.

A sieve passes on, whole, the few events that history or the LLM could have something to say about.
Of the rest it passes on only what the rules found. One pipeline takes both, and correlates.
"""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain

from logwarden.detect.behaviour import habits_in
from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.scoring import DOUBTFUL, Assessment, Classifier
from logwarden.detect.findings import is_login
from logwarden.detect.firsts import Firsts
from logwarden.detect.other_tools import is_tool_alert
from logwarden.detect.rates import activity_of
from logwarden.detect.surroundings import sightings_in
from logwarden.failures import failure_of, in_parts
from logwarden.llm.samples import kind_of
from logwarden.normalize.redaction import redacted
from logwarden.normalize.templates import TemplateMiner
from logwarden.records import MINUTE, Event, Failure, Login, Rest, Template
from logwarden.settings import Settings
from logwarden.triage.decisions import suspicious_findings
from logwarden.triage.policy import Policy


class Sieve:
    def __init__(self, settings: Settings, site_trees: str | None = None) -> None:
        self.policy = Policy(settings)
        self._classifier = Classifier(classifier_folder(settings), site_trees)
        self._miner = TemplateMiner()
        self.start_afresh()

    def start_afresh(self) -> None:
        """For when what it has passed on so far may not arrive, or not before what follows."""
        self._firsts = Firsts[Hashable]()

    def sift(self, events: list[Event], *, redacting: bool = False) -> tuple[list[Event], Rest]:
        """With `redacting`, for results that are stored, what it passes on holds no secret."""
        failures = list[Failure]()

        def give_up(event: Event, error: Exception) -> None:
            failures.append(failure_of(event.ref, "detection", error))
            self.start_afresh()

        parts = list(in_parts(events, partial(self._sift, redacting), give_up))
        return [event for passed, _ in parts for event in passed], Rest(
            events=sum(rest.events for _, rest in parts),
            findings=[finding for _, rest in parts for finding in rest.findings],
            activity=[activity for _, rest in parts for activity in rest.activity],
            policy=self.policy.fingerprint,
            failures=failures,
        )

    def _sift(self, redacting: bool, events: list[Event]) -> tuple[list[Event], Rest]:
        templates, assessments = self._miner.mine(events), self._classifier.assess_all(events)
        kinds = chain(
            habits_in(events, templates),
            sightings_in(events),
            _kinds(events, templates, assessments),
        )
        firsts = {event.ref for event in self._firsts.among(kinds).values()}
        passed, others = list[Event](), list[Event]()
        for event, assessment in zip(events, assessments, strict=True):
            matters = event.ref in firsts or assessment.score >= DOUBTFUL or is_tool_alert(event)
            (passed if matters else others).append(event)
        activity = [period for period, _ in activity_of(others)]
        findings = self.policy.findings(others, scored=())
        if redacting:
            whole, passed = passed, list(map(redacted, passed))
            # An attack may lie inside a secret, where only this process can still see it.
            cut = [event for event, shown in zip(whole, passed, strict=True) if shown is not event]
            scored = suspicious_findings(cut, self._classifier.assess_all(cut))
            findings += self.policy.findings(cut, scored)
        return passed, Rest(len(others), findings, activity)


def _kinds(
    events: list[Event], templates: list[Template], assessments: list[Assessment]
) -> Iterator[tuple[Hashable, Event]]:
    """What the LLM is asked about, what has a host's rate checked, and what a timeline shows."""
    for event, template, assessment in zip(events, templates, assessments, strict=True):
        get, minute = event.fields.get, event.time // MINUTE
        text, *traits = kind_of(event, assessment)
        yield (text or template.id, *traits), event
        yield (get("host.name"), minute), event
        if is_login(event.fields):
            yield (*map(get, Login.FIELDS), minute), event
