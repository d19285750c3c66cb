"""Alerts, incidents and templates as the ECS documents that every output writes."""

import re
from collections import Counter
from pathlib import PureWindowsPath

from msgspec import to_builtins

from logwarden.cluster.mappings import nested
from logwarden.core.addresses import as_ip
from logwarden.core.attack import threat_fields
from logwarden.core.clock import as_iso
from logwarden.core.records import (
    Alert,
    Document,
    Evidence,
    Fields,
    Incident,
    LlmVerdict,
    Login,
    Severity,
    Template,
)
from logwarden.correlate.alerts import title_of
from logwarden.enrich.roles import CONTACTED
from logwarden.outputs.reports import incident_text

ECS_VERSION = "8.17.0"
MAX_TIMELINE = 40
MAX_NAMES = 20
MAX_IDS = 1000
MAX_ALERT_IDS = 10_000

_FILE_REF = re.compile(r".*:[\d.]+")


def alert_document(alert: Alert) -> Document:
    fields = _summary([alert], alert.id, title_of(alert), alert.severity, alert.risk)
    templates, refs = alert.traces.get("template", []), [each.ref for each in alert.evidence]
    entities = {"source.ip": alert.ips, "host.name": alert.hosts, "user.name": alert.users}
    entities["destination.ip"] = list(filter(as_ip, alert.traces.get("destination.ip", ())))
    entities["destination.domain"] = alert.traces.get("logwarden.domain", [])
    return nested(
        {
            **fields,
            **{name: it[:MAX_NAMES] if it[1:] else it[0] for name, it in entities.items() if it},
            "event.kind": "alert",
            "event.dataset": "logwarden.alerts",
            "rule.id": alert.detector.id,
            "rule.name": alert.detector.name,
            "rule.author": [alert.detector.author] if alert.detector.author else [],
            "logwarden.incident_id": alert.incident_id,
            "logwarden.tool": alert.detector.tool or None,
            "logwarden.verdict.label": alert.verdict.label,
            "logwarden.verdict.score": round(alert.verdict.score, 4),
            "logwarden.verdict.by": alert.verdict.by,
            "logwarden.needs_review": alert.needs_review,
            "logwarden.earlier_verdict": to_builtins(alert.earlier_verdict),
            "logwarden.llm": _opinion(alert.llm_verdict) if alert.llm_verdict else None,
            "logwarden.explanation": alert.explanation,
            "logwarden.template": templates[0] if len(templates) == 1 else None,
            "logwarden.source_ids": [
                ref.partition("/")[2] for ref in refs if not _FILE_REF.fullmatch(ref)
            ],
            "logwarden.evidence": list(map(_quoted, alert.evidence)),
        }
    )


def incident_document(incident: Incident) -> Document:
    alerts = incident.alerts
    steps = [*map(_login_step, incident.logins), *map(_alert_step, _most_telling(alerts))]
    document = nested(
        {
            **_summary(alerts, incident.id, incident.title, incident.severity, incident.risk),
            "event.kind": "event",
            "event.dataset": "logwarden.incidents",
            "logwarden.incident_id": incident.id,
            "logwarden.summary": incident.summary,
            "logwarden.alert_count": len(alerts),
            "logwarden.alert_ids": [alert.id for alert in alerts[:MAX_ALERT_IDS]],
            "logwarden.former_ids": incident.former_ids[:MAX_IDS],
            "logwarden.merged_into": None,
            "logwarden.title": incident.title,
            "logwarden.entry_point": incident.entry_point,
            "logwarden.indicators": [each._asdict() for each in incident.indicators],
            "logwarden.victims": incident.victims[:MAX_IDS],
            "logwarden.actions": incident.actions,
            "logwarden.timeline": sorted(steps, key=lambda step: step["time"]),
        }
    )
    if incident.notified:  # or a rebuilt state would erase it
        document["logwarden"]["notified"] = incident.notified
    document["logwarden"]["report"] = incident_text(document)
    return document


def template_document(template: Template) -> Document:
    return nested(
        {
            "@timestamp": as_iso(template.first_seen),
            "message": template.text,
            "event.start": as_iso(template.first_seen),
            "event.end": as_iso(template.last_seen),
            "logwarden.id": template.id,
            "logwarden.template": template.text,
        }
    )


def _summary(alerts: list[Alert], id: str, title: str, severity: Severity, risk: int) -> Fields:
    start = as_iso(min(alert.start for alert in alerts))
    return {
        "@timestamp": start,
        "message": title,
        "ecs.version": ECS_VERSION,
        "event.id": id,
        "event.module": "logwarden",
        "event.category": ["intrusion_detection"],
        "event.severity": int(severity),
        "event.risk_score": risk,
        "event.start": start,
        "event.end": as_iso(max(alert.end for alert in alerts)),
        **threat_fields(alert.detector for alert in alerts),
        "related.ip": sorted(
            {ip for it in alerts for ip in (*it.ips, *it.traces.get(CONTACTED, ()))}
        )[:MAX_IDS],
        "related.hosts": sorted({host for alert in alerts for host in alert.hosts})[:MAX_IDS],
        "related.user": sorted({user for alert in alerts for user in alert.users})[:MAX_IDS],
        "logwarden.id": id,
        "logwarden.severity": severity.name.lower(),
        "logwarden.count": sum(alert.count for alert in alerts),
        "logwarden.status": "open",
    }


def _opinion(llm_verdict: LlmVerdict) -> Document:
    return {name: getattr(llm_verdict, name) for name in ("by", "label", "entropy")}


def _most_telling(alerts: list[Alert]) -> list[Alert]:
    """Chooses a timeline's alerts: every detector's riskiest first, and then the repeats."""
    seen, turns = Counter[str](), {}
    for alert in sorted(alerts, key=lambda alert: -alert.risk):
        seen[alert.detector.name] += 1
        turns[alert.id] = seen[alert.detector.name]
    chosen = set(sorted(turns, key=turns.__getitem__)[:MAX_TIMELINE])
    return [alert for alert in alerts if alert.id in chosen]


def _quoted(event: Evidence | Login) -> Document:
    return {"time": as_iso(event.time), "ref": event.ref, "text": event.text}


def _alert_step(alert: Alert) -> Document:
    paths = alert.traces.get("process.executable", [])
    return {
        # What led up to a login or a change has its own step.
        "time": as_iso(alert.raised if alert.inside and alert.window else alert.start),
        "alert_id": alert.id,
        "message": title_of(alert),
        "severity": alert.severity.name.lower(),
        "count": alert.count,
        "explanation": alert.explanation,
        "author": alert.detector.author,
        "evidence": list(map(_quoted, alert.evidence)),
        "addresses": alert.ips[:MAX_NAMES],
        "accounts": alert.users[:MAX_NAMES],
        "hosts": alert.hosts[:MAX_NAMES],
        "processes": sorted({PureWindowsPath(path).name for path in paths}),
    }


def _login_step(login: Login) -> Document:
    places = (("on", login.host), ("from", login.ip))
    where = "".join(f" {word} {name}" for word, name in places if name)
    return {
        "time": as_iso(login.time),
        "alert_id": None,
        "message": f"Login as {login.user}{where}",
        "severity": "none",
        "count": 1,
        "explanation": "",
        "evidence": [_quoted(login)],
        "addresses": [login.ip] if login.ip else [],
        "accounts": [login.user],
        "hosts": [login.host] if login.host else [],
        "processes": [],
    }
