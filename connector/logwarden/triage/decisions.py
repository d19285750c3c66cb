"""How LightGBM's score and the LLM's ruling make one verdict."""

from logwarden.detect.classifier.evidence import CATEGORIES
from logwarden.detect.classifier.scoring import MALICIOUS, SUSPICIOUS, Assessment, label_of
from logwarden.detect.findings import finding_of
from logwarden.records import Detector, Event, Finding, Ruling, Severity, Verdict

UNCATEGORIZED = Detector(
    id="llm-judgement",
    name="Event judged hostile by the LLM",
    description="No rule and no classifier evidence matched.",
    severity=Severity.MEDIUM,
    by="llm",
)
SCORING_DETECTORS = {detector.id: detector for detector in (*CATEGORIES.values(), UNCATEGORIZED)}


def threshold(ruling: Ruling | None) -> float:
    """The score from which an event of the judged kind is evidence for an alert."""
    if ruling is None or ruling.label == "suspicious":
        return SUSPICIOUS
    return 0 if ruling.label == "malicious" else MALICIOUS


def is_overruled(score: float, ruling: Ruling | None) -> bool:
    return ruling is not None and ruling.label == "benign" and score >= MALICIOUS


def verdict_of(score: float, ruling: Ruling | None) -> Verdict:
    if ruling is None or ruling.label == "suspicious" or is_overruled(score, ruling):
        return Verdict(label_of(score), score, "lightgbm")
    if ruling.label == "malicious":
        return Verdict("malicious", max(score, SUSPICIOUS), ruling.by)
    return Verdict("benign", min(score, 1 - score), ruling.by)


def scored_finding(
    event: Event, assessment: Assessment, case_id: str | None = None, ruling: Ruling | None = None
) -> Finding:
    detector = CATEGORIES[assessment.category] if assessment.category else UNCATEGORIZED
    finding = finding_of(event, detector.id)
    finding.score = assessment.score
    finding.reason = assessment.explanation()
    finding.case_id = case_id
    if assessment.score >= threshold(ruling):
        finding.fired_at = event.time
    return finding
