"""Makes an analyzed batch smaller before it is sent to another process.

History learns only from the first event of each kind, so most repeats can be left out. The rules'
findings and the counts of events are already in the batch.
"""

from collections.abc import Hashable, Iterator
from itertools import chain

from logwarden.core.records import MINUTE, Event, Login
from logwarden.detect.behaviour import FirstSeen, behaviours_in
from logwarden.detect.classifier.scoring import DOUBTFUL, Assessment
from logwarden.detect.entities import relations_in
from logwarden.detect.findings import is_login
from logwarden.detect.login_lines import may_be_a_login
from logwarden.detect.other_tools import is_tool_alert
from logwarden.llm.samples import kind_of
from logwarden.runtime.analysis import Analyzer, Batch


def prefilter(batch: Batch, analyzer: Analyzer, sent: FirstSeen[Hashable]) -> Batch:
    """`sent` remembers the kinds of event that earlier batches held."""
    assessments, matches = analyzer.analyze(batch)
    events = batch.events
    kinds = chain(
        behaviours_in(events, (event.shape for event in events)),
        relations_in(events),
        _kinds(events, assessments),
    )
    firsts = {event.ref for event in sent.among(kinds).values()}
    batch.events = [
        event
        for event, assessment in zip(events, assessments, strict=True)
        if event.ref in firsts or assessment.score >= DOUBTFUL or _each_counts(event)
    ]
    batch.left_out, batch.assessments = len(events) - len(batch.events), None
    matches.policy = analyzer.policy.fingerprint
    return batch


def _each_counts(event: Event) -> bool:
    """Whether rules can count it only after the stateful half has read it."""
    return is_tool_alert(event) or may_be_a_login(event)


def _kinds(events: list[Event], assessments: list[Assessment]) -> Iterator[tuple[Hashable, Event]]:
    """What templates are mined from, what the LLM is asked about, and what a timeline shows."""
    for event, assessment in zip(events, assessments, strict=True):
        yield (event.shape, *kind_of(event, assessment)), event
        if is_login(event.fields):
            yield (*map(event.fields.get, Login.FIELDS), event.time // MINUTE), event
