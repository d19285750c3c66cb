"""An alert: all that one detector found about one entity in one period."""

from collections.abc import Iterable

from msgspec.structs import replace

from logwarden.core.display import counted, listed
from logwarden.core.records import (
    DAY,
    HOUR,
    Alert,
    DetectorInfo,
    Evidence,
    Finding,
    Label,
    LlmVerdict,
    Severity,
    Verdict,
    stable_id,
)
from logwarden.detect.classifier.scoring import SUSPICIOUS, label_of
from logwarden.detect.findings import entity_values
from logwarden.detect.verdicts import SCORING_DETECTORS, needs_review, verdict_of
from logwarden.enrich.roles import CONTACTED
from logwarden.store.findings import EvidenceGroup, Scope

MAX_EVIDENCE = 6
MAX_NAMES = 10_000

_BY_THE_DAY = ("source.ip=", "session=", "logwarden.account=", "logwarden.target=")
_LINKING = (".ip", ".entity_id")
_ONE_LOWER = dict(zip(list(Severity)[1:], Severity, strict=False))
_ONE_HIGHER = {lower: higher for higher, lower in _ONE_LOWER.items()}


def period_of(entity: str) -> int:
    """An attack on an account, or from an address, repeats all day. A host needs more detail."""
    return DAY if entity.startswith(_BY_THE_DAY) else HOUR


def alert_id(scope: Scope) -> str:
    period = scope.period
    return stable_id(period.detector, period.entity, max(period.first, scope.id_time))


def build_alert(
    detector: DetectorInfo,
    scope: Scope,
    groups: list[EvidenceGroup],
    evidence: list[Finding],
    linking_traces: list[str],
    llm_verdict: LlmVerdict | None,
) -> Alert:
    """`llm_verdict` is the LLM's on the strongest evidence, which comes first."""
    strongest = evidence[0]
    count = sum(group.events for group in groups)
    severity = detector.severity
    if detector.by == "sigma":
        verdict = own_verdict(detector, strongest)
        reasons = (each.reason for each in evidence if each.reason and not detector.tool)
        seen = "; ".join(dict.fromkeys(reasons))
        matched = f"{counted(count, 'event')} matched{'. Noted: ' if seen else ''}{seen}."
        explanation = f"{detector.description} {matched}"
        if count >= detector.escalates_at > 0:
            severity = _ONE_HIGHER.get(severity, severity)
    else:
        is_trained = detector.id not in SCORING_DETECTORS
        verdict = (
            own_verdict(detector, strongest)
            if is_trained
            else verdict_of(strongest.score, llm_verdict)
        )
        explanation = (
            f"{strongest.reason or detector.description} {_opinion(llm_verdict, evidence)}"
        )
        if not is_trained and strongest.score < SUSPICIOUS:
            # Only the LLM makes this an alert. A public server is sent odd requests all day.
            is_grave = verdict.label == "malicious" and strongest.inside
            severity = min(severity, Severity.MEDIUM if is_grave else Severity.LOW)
        elif verdict.label != "malicious":
            severity = _ONE_LOWER.get(severity, severity)
    # After guesses at many accounts or from many addresses, what matters is what got in.
    named = [group for group in groups if group.inside] or groups
    return Alert(
        id=alert_id(scope),
        detector=detector,
        entity=scope.period.entity,
        start=min(group.start for group in groups),
        end=max(group.end for group in groups),
        raised=min(group.raised for group in groups),
        count=count,
        severity=severity,
        verdict=verdict,
        explanation=explanation.strip(),
        evidence=_quoted(evidence),
        ips=_names(group.ip for group in named),
        hosts=_names(group.host for group in named),
        users=_names(group.user for group in named),
        inside=bool(named[0].inside),
        refused=all(group.refused for group in groups),
        traces=_traces(evidence, linking_traces),
        needs_review=needs_review(strongest.score, llm_verdict),
        llm_verdict=llm_verdict,
        earlier_verdict=verdict_of(strongest.score, None) if verdict.by.startswith("llm") else None,
    )


def own_verdict(detector: DetectorInfo, finding: Finding) -> Verdict:
    """A rule's or a trained model's, in which the LLM has no say."""
    if detector.by != "sigma":
        return Verdict(label_of(finding.score), round(finding.score, 4), detector.by)
    label: Label = "malicious" if detector.severity >= Severity.HIGH else "suspicious"
    return Verdict(label, 1.0, detector.by)


def cleared(alert: Alert, llm_verdict: LlmVerdict | None) -> Alert:
    """An alert that was already written, and whose evidence the LLM has since judged benign."""
    if alert.verdict.label == "benign":
        return alert
    by = llm_verdict.by if llm_verdict else alert.detector.by
    return replace(
        alert,
        severity=Severity.LOW,
        needs_review=True,
        llm_verdict=llm_verdict,
        earlier_verdict=alert.verdict,
        verdict=Verdict("benign", min(alert.verdict.score, 1 - alert.verdict.score), by),
        explanation=f"Cleared by {by}. It was raised because: {alert.explanation}",
    )


def title_of(alert: Alert) -> str:
    parts = [alert.detector.name]
    if alert.ips:
        parts.append(f"from {listed(alert.ips)}")
    grouped = entity_values(alert.entity)
    far_end = [grouped[name] for name in ("destination.ip", "logwarden.domain") if name in grouped]
    if contacted := alert.traces.get(CONTACTED) or far_end:
        parts.append(f"to {listed(contacted)}")
    if alert.hosts:
        parts.append(f"on {listed(alert.hosts)}")
    if (alert.inside or "logwarden.account" in grouped) and alert.users:
        parts.append(f"(account {listed(alert.users)})")
    return " ".join(parts)


def _opinion(llm_verdict: LlmVerdict | None, evidence: list[Finding]) -> str:
    if llm_verdict is None or (llm_verdict.is_uncertain and not llm_verdict.raises):
        return ""
    if llm_verdict.explanation and any(
        stable_id(each.text) == llm_verdict.sample_id for each in evidence
    ):
        return f"{llm_verdict.by} judged it {llm_verdict.label}: {llm_verdict.explanation}"
    return f"{llm_verdict.by} judged an event of this kind {llm_verdict.label}."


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
