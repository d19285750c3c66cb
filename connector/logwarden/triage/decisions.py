"""How LightGBM's score and the LLM's ruling make one verdict."""

from logwarden.detect.classifier.evidence import CATEGORIES
from logwarden.detect.classifier.scoring import MALICIOUS, SUSPICIOUS, Assessment, label_of
from logwarden.detect.classifier.site import LEARNED
from logwarden.detect.classifier.values import telling_value
from logwarden.detect.findings import finding_of
from logwarden.records import Detector, Event, Finding, Label, Ruling, Severity, Verdict

UNCATEGORIZED = Detector(
    id="llm-judgement",
    name="Event judged hostile by the LLM",
    description="No rule and no classifier evidence matched.",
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
    return MALICIOUS if ruling and ruling.clears else SUSPICIOUS


def needs_review(score: float, ruling: Ruling | None) -> bool:
    """The LLM is unsure, or it and LightGBM disagree."""
    if ruling is None:
        return False
    return ruling.is_uncertain or (ruling.label == "benign") == (score >= SUSPICIOUS)


def verdict_of(score: float, ruling: Ruling | None) -> Verdict:
    if ruling and ruling.raises and not (ruling.is_uncertain and score >= SUSPICIOUS):
        label: Label = "suspicious" if ruling.is_uncertain else "malicious"
        return Verdict(label, max(score, ruling.probability or 0, SUSPICIOUS), ruling.by)
    if ruling and ruling.clears and score < MALICIOUS:
        return Verdict("benign", min(score, 1 - (ruling.probability or score)), ruling.by)
    return Verdict(label_of(score), score, "lightgbm")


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
