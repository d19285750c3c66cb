"""Describes an incident: what happened, how it began, and what to do."""

from collections.abc import Iterable

from logwarden.core.display import counted, listed
from logwarden.core.records import Alert, Incident, Severity
from logwarden.correlate.advice import actions_for, indicators_of, own_machines, victims_of
from logwarden.correlate.alerts import title_of
from logwarden.correlate.links import Linker
from logwarden.correlate.severity import is_intrusion, risk_of, severity_of
from logwarden.enrich.roles import CLOUD, CONTACTED
from logwarden.store.alerts import AlertStore
from logwarden.store.baseline import LoginStore, SightingStore
from logwarden.store.database import Database
from logwarden.store.outbox import NoticeStore

MAX_LOGINS = 10


def build_incident(incident_id: str, database: Database) -> Incident | None:
    store = AlertStore(database)
    if not (alerts := store.of_incident(incident_id)):
        return None
    standing = [alert for alert in alerts if alert.verdict.label != "benign"]
    severity = severity_of(standing) if standing else Severity.LOW
    linker = Linker(SightingStore(database))
    indicators, machines = indicators_of(standing, linker), own_machines(standing, linker)
    former_ids = store.former_ids(incident_id)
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
        victims=victims_of(standing, machines),
        actions=actions_for(standing, indicators, machines),
        summary=store.summary(incident_id, len(alerts)),
        former_ids=former_ids,
        notified=NoticeStore(database).told_to_all([incident_id, *former_ids]),
    )


def _title(alerts: list[Alert]) -> str:
    worst = max(alerts, key=lambda alert: (alert.severity, alert.risk))
    hosts = _each(a.hosts for a in alerts if a.inside and CLOUD not in a.traces)
    accounts = _each(a.users for a in alerts if a.inside and CLOUD in a.traces)
    if is_intrusion(alerts) and (hosts or accounts):
        origin = _each(alert.ips for alert in alerts)
        source = f" from {listed(origin, 2)}" if origin else ""
        victims = listed(hosts) or f"the account {listed(accounts)}"
        return f"Intrusion into {victims}{source}: {worst.detector.name}"
    others = {alert.detector.name for alert in alerts} - {worst.detector.name}
    return title_of(worst) + (f", and {counted(len(others), 'other finding')}" if others else "")


def _entry_point(alerts: list[Alert]) -> str:
    """Describes how the attacker got in, or says that the events do not show it."""
    first = next((alert for alert in alerts if alert.inside), None)
    attacks = [a for a in alerts if not (a.inside or a.is_futile)]
    if first is None:
        if calling := list(filter(_is_by_our_machine, alerts)):
            return f"Unknown. The first sign is already inside: {title_of(calling[0])}."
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


def _is_by_our_machine(alert: Alert) -> bool:
    directions = alert.traces.get("logwarden.connection", ["inbound"])
    is_ours = not alert.detector.tool and (
        "inbound" not in directions or "logwarden.domain" in alert.traces
    )
    return is_ours or CONTACTED in alert.traces


def _each(groups: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in groups for name in names))
