"""How LightGBM's score and the LLM's verdict make one verdict."""

from collections.abc import Iterator

from logwarden.core.records import DetectorInfo, Event, Finding, LlmVerdict, Severity, Verdict
from logwarden.detect.classifier.evidence import CATEGORIES
from logwarden.detect.classifier.model import LEARNED
from logwarden.detect.classifier.scoring import (
    DOUBTFUL,
    MALICIOUS,
    SUSPICIOUS,
    Assessment,
    label_of,
    telling_value,
)
from logwarden.detect.findings import add_signal, finding_of

UNCATEGORIZED = DetectorInfo(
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


def threshold(llm_verdict: LlmVerdict | None) -> float:
    """The score from which an event of the judged kind is evidence for an alert."""
    if llm_verdict and llm_verdict.raises:
        return 0
    if llm_verdict and llm_verdict.is_signal:
        return DOUBTFUL
    return MALICIOUS if llm_verdict and llm_verdict.clears else SUSPICIOUS


def needs_review(score: float, llm_verdict: LlmVerdict | None) -> bool:
    """The LLM and LightGBM disagree."""
    if llm_verdict is None:
        return False
    if score >= SUSPICIOUS:
        return llm_verdict.label == "benign"
    return score >= threshold(llm_verdict)


def verdict_of(score: float, llm_verdict: LlmVerdict | None) -> Verdict:
    if llm_verdict and (llm_verdict.raises or threshold(llm_verdict) <= score < SUSPICIOUS):
        either = 1 - (1 - score) * (1 - llm_verdict.score)
        return Verdict(llm_verdict.label, round(either, 4), llm_verdict.by)
    if llm_verdict and llm_verdict.clears and score < MALICIOUS:
        return Verdict("benign", min(score, llm_verdict.score), llm_verdict.by)
    return Verdict(label_of(score), score, "lightgbm")


def weak_signal(finding: Finding, llm_verdict: LlmVerdict) -> Event:
    """The finding's event once more, for the rules that add up signals."""
    names = {"source.ip": finding.ip, "host.name": finding.host, "user.name": finding.user}
    fields = {name: value for name, value in names.items() if value}
    fields["logwarden.llm.sample"] = llm_verdict.sample_id
    add_signal(fields, "llm_suspicion", f"{llm_verdict.by} found it suspicious")
    return Event(finding.ref, finding.time, finding.text, fields, finding.text)


def suspicious_findings(events: list[Event], assessments: list[Assessment]) -> Iterator[Finding]:
    """LightGBM's alone."""
    pairs = zip(events, assessments, strict=True)
    return (scored_finding(event, found) for event, found in pairs if found.score >= SUSPICIOUS)


def scored_finding(
    event: Event,
    assessment: Assessment,
    kind_id: str | None = None,
    llm_verdict: LlmVerdict | None = None,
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
    finding.kind_id = kind_id
    if finding.score >= threshold(llm_verdict):
        finding.fired_at = event.time
    return finding
