"""An incident as an analyst reads it: what happened, how it began, and what to do."""

import re
from collections.abc import Iterable, Iterator

from logwarden.records import Alert, Incident, Indicator, Severity
from logwarden.state.alerts import AlertStore
from logwarden.state.database import Database
from logwarden.state.habits import HabitStore
from logwarden.state.logins import LoginStore
from logwarden.text.display import counted, listed
from logwarden.triage.actions import actions_for
from logwarden.triage.alerts import title_of
from logwarden.triage.gravity import is_intrusion, risk_of, severity_of
from logwarden.triage.links import Linker

MAX_LOGINS = 10
MAX_INDICATORS = 50

_URL = re.compile(r"\b(?:https?|ftp)://[^\s\"'<>|;`)\]\\]{3,300}+(?<!…)")


def build_incident(incident_id: str, database: Database) -> Incident | None:
    store = AlertStore(database)
    if not (alerts := store.of_incident(incident_id)):
        return None
    standing = [alert for alert in alerts if alert.verdict.label != "benign"]
    severity = severity_of(standing) if standing else Severity.LOW
    indicators = _indicators(standing, Linker(HabitStore(database)))
    logins = {*LoginStore(database).around(incident_id, MAX_LOGINS)}
    logins.update(alert.login for alert in alerts if alert.login)
    quoted = {each.ref for alert in alerts for each in alert.evidence}
    return Incident(
        id=incident_id,
        title=_title(standing) if standing else f"Cleared: {_title(alerts)}",
        severity=severity,
        risk=risk_of(standing, severity) if standing else 0,
        alerts=alerts,
        logins=sorted(login for login in logins if login.ref not in quoted),
        entry_point=_entry_point(standing or alerts),
        indicators=indicators,
        actions=actions_for(standing, indicators),
        summary=store.summary(incident_id, len(alerts)),
        former_ids=store.former_ids(incident_id),
    )


def _title(alerts: list[Alert]) -> str:
    worst = max(alerts, key=lambda alert: (alert.severity, alert.risk))
    if is_intrusion(alerts) and (hosts := _each(a.hosts for a in alerts if a.inside)):
        origin = _each(alert.ips for alert in alerts)
        source = f" from {listed(origin, 2)}" if origin else ""
        return f"Intrusion into {listed(hosts)}{source}: {worst.detector.name}"
    others = {alert.detector.id for alert in alerts} - {worst.detector.id}
    return title_of(worst) + (f", and {counted(len(others), 'other finding')}" if others else "")


def _entry_point(alerts: list[Alert]) -> str:
    """Says only what the events show, which may be that they show none."""
    first = next((alert for alert in alerts if alert.inside), None)
    attacks = [a for a in alerts if not (a.inside or a.is_futile)]
    if first is None:
        if attacks:
            return f"None is known. Whether this worked is not logged: {title_of(attacks[0])}."
        return "None. The attempts were refused, or only looked around."
    if login := first.login:
        return f"A login as {login.user} on {login.host} from {login.ip}."
    if first.ips:
        return f"{title_of(first)}."
    if before := [attack for attack in attacks if attack.start <= first.start]:
        return f"Possibly this, which came just before: {title_of(before[-1])}."
    return f"Unknown. The first sign is already inside: {title_of(first)}."


def _indicators(alerts: list[Alert], linker: Linker) -> list[Indicator]:
    def found() -> Iterator[Indicator]:
        for alert in alerts:
            for ip in alert.ips:
                # Blocking one of these would cut off the site's own hosts, or innocent people.
                is_ours = ip in ("127.0.0.1", "::1") or linker.host_at(ip)
                if not is_ours and linker.address_weight(ip, alert.start):
                    yield Indicator("ip", ip)
            if alert.inside and alert.severity >= Severity.HIGH:
                for evidence in alert.evidence:
                    yield from (Indicator("url", url) for url in _URL.findall(evidence.text))

    return list(dict.fromkeys(found()))[:MAX_INDICATORS]


def _each(groups: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in groups for name in names))
