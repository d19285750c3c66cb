"""An incident: alerts that share an address, a host or an account, close together in time."""

from logwarden.records import DAY, HOUR, Alert, Incident, Severity, stable_id
from logwarden.state.alerts import AlertStore
from logwarden.state.outbox import Outbox
from logwarden.text.display import counted
from logwarden.triage.alerts import title_of

# The same name on two hosts is not the same person.
_SHARED_ACCOUNTS = frozenset(
    [
        "root",
        "admin",
        "administrator",
        "system",
        "www-data",
        "apache",
        "nginx",
        "nobody",
        "ubuntu",
        "ec2-user",
    ]
)
_STAGES_OF_AN_INTRUSION = 3


def links_of(alert: Alert) -> dict[str, int]:
    """What joins this alert to others, and across how long a silence.

    Strangers knock on every exposed host all day, so a host links only alerts from inside it.
    """
    links = {f"ip:{ip}": DAY for ip in alert.ips if ip not in ("127.0.0.1", "::1")}
    if alert.inside:
        links |= {f"host:{host.lower()}": 2 * HOUR for host in alert.hosts}
        accounts = {user.lower() for user in alert.users} - _SHARED_ACCOUNTS
        links |= {f"user:{user}": 2 * HOUR for user in accounts}
    return links


def file_alert(alert: Alert, store: AlertStore, outbox: Outbox) -> None:
    """Stores the alert, joining every incident that it connects.

    An incident is named after the alert that was raised first. That keeps its id as it grows,
    and gives it the same id whatever order the events were read in.
    """
    links = links_of(alert)
    related = {alert.incident_id}
    for link, gap in links.items():
        related |= store.incidents_sharing(link, alert.start - gap, alert.end + gap)
    store.put(alert, links)
    _, founder = min(map(store.first_raised, related))
    incident_id = stable_id("incident", founder)
    for former in related - {incident_id}:
        outbox.add("alerts", store.move(former, incident_id))
        if former:
            store.record_merge(former, incident_id)
            outbox.add("incidents", [former])
    outbox.add("alerts", [alert.id])
    outbox.add("incidents", [incident_id])


def build_incident(incident_id: str, store: AlertStore) -> Incident:
    alerts = store.of_incident(incident_id)
    standing = [alert for alert in alerts if alert.verdict.label != "benign"]
    worst = max(standing or alerts, key=lambda alert: (alert.severity, alert.risk))
    stages = {alert.detector.tactics[0] for alert in standing if alert.detector.tactics}
    progressed = len(stages) >= _STAGES_OF_AN_INTRUSION and any(each.inside for each in standing)
    severity = (
        Severity.CRITICAL if progressed and worst.severity >= Severity.HIGH else worst.severity
    )
    others = {alert.detector.id for alert in standing} - {worst.detector.id}
    title = title_of(worst) + (f", and {counted(len(others), 'other finding')}" if others else "")
    return Incident(
        id=incident_id,
        title=title if standing else f"Cleared: {title}",
        severity=severity,
        risk=min(100, round(severity * worst.verdict.score) + len(stages)) if standing else 0,
        alerts=alerts,
        summary=store.summary(incident_id, len(alerts)),
        former_ids=store.former_ids(incident_id),
    )
