"""How severe an incident is: by its alerts, and by how far the attack got."""

from math import log2

from logwarden.core.records import Alert, Severity

_FOOTHOLD = {"initial-access", "credential-access", "execution"}
_ENTRENCHMENT = {
    *("persistence", "privilege-escalation", "lateral-movement"),
    *("command-and-control", "exfiltration", "impact"),
}
_STAGES_OF_AN_INTRUSION = 3
_MOST_FOR_BREADTH = 20
"""Less than lies between two severities, so that breadth only orders incidents within one."""


def severity_of(alerts: list[Alert]) -> Severity:
    """The severity of an incident with these alerts, which are in order of time."""
    worst = max(alert.severity for alert in alerts)
    if is_intrusion(alerts):
        return Severity.CRITICAL if worst >= Severity.HIGH else max(worst, Severity.HIGH)
    if all(alert.is_futile for alert in alerts):
        # A server that refuses an exploit may still run it as it logs the request.
        return Severity.MEDIUM if worst >= Severity.HIGH else Severity.LOW
    return worst


def is_intrusion(alerts: list[Alert]) -> bool:
    if not any(alert.inside and alert.severity >= Severity.MEDIUM for alert in alerts):
        return False
    footholds = (
        alert for alert in alerts if _FOOTHOLD & {*alert.detector.tactics} and not alert.is_futile
    )
    first = next(footholds, None)
    return len(_stages(alerts)) >= _STAGES_OF_AN_INTRUSION or any(
        first and alert.inside and alert.end > first.start and alert.detector != first.detector
        for alert in alerts
        if _ENTRENCHMENT.intersection(alert.detector.tactics[:1])
    )


def risk_of(alerts: list[Alert], severity: Severity) -> int:
    surest = max(alerts, key=lambda alert: alert.risk).verdict.score
    breadth = len(_stages(alerts)) + log2(sum(alert.count for alert in alerts))
    return min(100, round(severity * surest + min(breadth, _MOST_FOR_BREADTH)))


def _stages(alerts: list[Alert]) -> set[str]:
    """An attempt that came to nothing is no progress."""
    return {
        tactic for alert in alerts if not alert.is_futile for tactic in alert.detector.tactics[:1]
    }
