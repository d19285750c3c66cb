"""An alert: all that one detector found about one entity in one period."""

from collections.abc import Iterable

from msgspec.structs import replace

from logwarden.detect.classifier.scoring import SUSPICIOUS, label_of
from logwarden.detect.findings import entity_values
from logwarden.detect.roles import CONTACTED
from logwarden.records import (
    DAY,
    HOUR,
    Alert,
    Detector,
    Evidence,
    Finding,
    Label,
    Ruling,
    Severity,
    Verdict,
    stable_id,
)
from logwarden.state.findings import Share, Tally
from logwarden.text.display import counted, listed
from logwarden.triage.decisions import SCORING_DETECTORS, needs_review, verdict_of

MAX_EVIDENCE = 6
MAX_NAMES = 10_000

_LINKING = (".ip", ".entity_id")
_ONE_LOWER = dict(zip(list(Severity)[1:], Severity, strict=False))


def period_of(entity: str) -> int:
    """An address repeats itself all day, with the same answer. A host needs more detail."""
    return DAY if entity.startswith(("source.ip=", "session=")) else HOUR


def alert_id(share: Share) -> str:
    period = share.period
    return stable_id(period.detector, period.entity, max(period.first, share.after.until + 1))


def build_alert(
    detector: Detector,
    share: Share,
    tallies: list[Tally],
    evidence: list[Finding],
    linking_traces: list[str],
    ruling: Ruling | None,
) -> Alert:
    """`ruling` is the LLM's on the strongest evidence, which comes first."""
    strongest = evidence[0]
    count = sum(tally.events for tally in tallies)
    severity = detector.severity
    if detector.by == "sigma":
        verdict = own_verdict(detector, strongest)
        reasons = (each.reason for each in evidence if each.reason and not detector.tool)
        seen = "; ".join(dict.fromkeys(reasons))
        matched = f"{counted(count, 'event')} matched{'. Noted: ' if seen else ''}{seen}."
        explanation = f"{detector.description} {matched}"
    else:
        is_trained = detector.id not in SCORING_DETECTORS
        verdict = (
            own_verdict(detector, strongest) if is_trained else verdict_of(strongest.score, ruling)
        )
        explanation = f"{strongest.reason or detector.description} {_opinion(ruling, evidence)}"
        if not is_trained and strongest.score < SUSPICIOUS:
            # Only the LLM makes this an alert. A public server is sent odd requests all day.
            is_grave = verdict.label == "malicious" and strongest.inside
            severity = min(severity, Severity.MEDIUM if is_grave else Severity.LOW)
        elif verdict.label != "malicious":
            severity = _ONE_LOWER.get(severity, severity)
    # After guesses at many accounts, the one that matters is the one that was opened.
    named = [tally for tally in tallies if tally.inside] or tallies
    return Alert(
        id=alert_id(share),
        detector=detector,
        entity=share.period.entity,
        start=min(tally.start for tally in tallies),
        end=max(tally.end for tally in tallies),
        raised=min(tally.raised for tally in tallies),
        count=count,
        severity=severity,
        verdict=verdict,
        explanation=explanation.strip(),
        evidence=_quoted(evidence),
        ips=_names(tally.ip for tally in tallies),
        hosts=_names(tally.host for tally in named),
        users=_names(tally.user for tally in named),
        inside=bool(named[0].inside),
        refused=all(tally.refused for tally in tallies),
        traces=_traces(evidence, linking_traces),
        needs_review=needs_review(strongest.score, ruling),
        ruling=ruling,
        earlier_verdict=verdict_of(strongest.score, None) if verdict.by.startswith("llm") else None,
    )


def own_verdict(detector: Detector, finding: Finding) -> Verdict:
    """A rule's or a trained model's, in which the LLM has no say."""
    if detector.by != "sigma":
        return Verdict(label_of(finding.score), round(finding.score, 4), detector.by)
    label: Label = "malicious" if detector.severity >= Severity.HIGH else "suspicious"
    return Verdict(label, 1.0, detector.by)


def cleared(alert: Alert, ruling: Ruling | None) -> Alert:
    """An alert that was already written, and whose evidence the LLM has since judged benign."""
    if alert.verdict.label == "benign":
        return alert
    by = ruling.by if ruling else alert.detector.by
    return replace(
        alert,
        severity=Severity.LOW,
        needs_review=True,
        ruling=ruling,
        earlier_verdict=alert.verdict,
        verdict=Verdict("benign", min(alert.verdict.score, 1 - alert.verdict.score), by),
        explanation=f"Cleared by {by}. It was raised because: {alert.explanation}",
    )


def title_of(alert: Alert) -> str:
    parts = [alert.detector.name]
    if alert.ips:
        parts.append(f"from {listed(alert.ips)}")
    if contacted := alert.traces.get(CONTACTED):
        parts.append(f"to {listed(contacted)}")
    if alert.hosts:
        parts.append(f"on {listed(alert.hosts)}")
    if alert.inside and alert.users:
        parts.append(f"(account {listed(alert.users)})")
    return " ".join(parts)


def _opinion(ruling: Ruling | None, evidence: list[Finding]) -> str:
    if ruling is None or (ruling.is_uncertain and not ruling.raises):
        return ""
    if ruling.explanation and any(stable_id(each.text) == ruling.sample_id for each in evidence):
        return f"{ruling.by} judged it {ruling.label}: {ruling.explanation}"
    return f"{ruling.by} judged an event of this kind {ruling.label}."


def _quoted(findings: list[Finding]) -> list[Evidence]:
    by_event = {each.ref: Evidence(each.time, each.ref, each.text) for each in findings}
    return sorted(by_event.values(), key=lambda each: (each.time, each.text))


def _traces(findings: list[Finding], linking: list[str]) -> dict[str, list[str]]:
    each = [entity_values(finding.traces) for finding in findings]
    each += (
        {name: it for name, it in entity_values(traces).items() if name.endswith(_LINKING)}
        for traces in linking
    )
    names = sorted({name for traces in each for name in traces})
    return {name: _names(traces.get(name, "") for traces in each) for name in names}


def _names(values: Iterable[str]) -> list[str]:
    return sorted(set(values) - {""})[:MAX_NAMES]
