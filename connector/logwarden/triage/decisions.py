"""How LightGBM's score and the LLM's ruling make one verdict."""

from collections.abc import Iterator

from logwarden.detect.classifier.evidence import CATEGORIES
from logwarden.detect.classifier.scoring import (
    DOUBTFUL,
    MALICIOUS,
    SUSPICIOUS,
    Assessment,
    label_of,
)
from logwarden.detect.classifier.site import LEARNED
from logwarden.detect.classifier.values import telling_value
from logwarden.detect.findings import add_signal, finding_of
from logwarden.records import Detector, Event, Finding, Ruling, Severity, Verdict

UNCATEGORIZED = Detector(
    id="llm-judgement",
    name="Event judged hostile by the LLM",
    description="No rule or classifier evidence backs this, so read the event before you act.",
    severity=Severity.MEDIUM,
    by="llm",
)
SCORING_DETECTORS = {
    detector.id: detector for detector in (*CATEGORIES.values(), LEARNED, UNCATEGORIZED)
}
FLAGGED = "flagged"
"""The trace that holds what the classifier scored, from which a label can teach it."""


def threshold(ruling: Ruling | None) -> float:
    """The score from which an event of the judged kind is evidence for an alert."""
    if ruling and ruling.raises:
        return 0
    if ruling and ruling.is_signal:
        return DOUBTFUL
    return MALICIOUS if ruling and ruling.clears else SUSPICIOUS


def needs_review(score: float, ruling: Ruling | None) -> bool:
    """The LLM and LightGBM disagree."""
    if ruling is None:
        return False
    if score >= SUSPICIOUS:
        return ruling.label == "benign"
    return score >= threshold(ruling)


def verdict_of(score: float, ruling: Ruling | None) -> Verdict:
    if ruling and (ruling.raises or threshold(ruling) <= score < SUSPICIOUS):
        either = 1 - (1 - score) * (1 - ruling.score)
        return Verdict(ruling.label, round(either, 4), ruling.by)
    if ruling and ruling.clears and score < MALICIOUS:
        return Verdict("benign", min(score, ruling.score), ruling.by)
    return Verdict(label_of(score), score, "lightgbm")


def weak_signal(finding: Finding, ruling: Ruling) -> Event:
    """The finding's event once more, for the rules that add up signals."""
    names = {"source.ip": finding.ip, "host.name": finding.host, "user.name": finding.user}
    fields = {name: value for name, value in names.items() if value}
    fields["logwarden.llm.sample"] = ruling.sample_id
    add_signal(fields, "llm_suspicion", f"{ruling.by} found it suspicious")
    return Event(finding.ref, finding.time, finding.text, fields, finding.text)


def suspicious_findings(events: list[Event], assessments: list[Assessment]) -> Iterator[Finding]:
    """LightGBM's alone."""
    pairs = zip(events, assessments, strict=True)
    return (scored_finding(event, found) for event, found in pairs if found.score >= SUSPICIOUS)


def scored_finding(
    event: Event, assessment: Assessment, case_id: str | None = None, ruling: Ruling | None = None
) -> Finding:
    detector = (
        CATEGORIES.get(assessment.category, LEARNED) if assessment.category else UNCATEGORIZED
    )
    flagged = telling_value(event, assessment.field, assessment.value)
    finding = finding_of(event, detector.id, more_traces=[(FLAGGED, flagged)])
    finding.score = assessment.score
    if assessment.score >= SUSPICIOUS and assessment.addresses_a_model:
        finding.score = max(assessment.score, MALICIOUS)  # such text must never get itself cleared
    finding.reason = assessment.explanation()
    finding.case_id = case_id
    if finding.score >= threshold(ruling):
        finding.fired_at = event.time
    return finding
