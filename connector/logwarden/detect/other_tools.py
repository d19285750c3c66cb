"""Alerts from Suricata, Wazuh, an EDR and the like, each read on its vendor's scale."""

import re
from bisect import bisect_right

from msgspec.structs import replace

from logwarden.core.attack import tactics_among
from logwarden.core.memo import Memo
from logwarden.core.records import DAY, HOUR, DetectorInfo, Event, Fields, Finding, Severity
from logwarden.core.secrets import redact
from logwarden.detect.findings import MAX_NAME, add_signal, entity_key, entity_values
from logwarden.parsers.marking import target_of
from logwarden.store.baseline import SightingStore
from logwarden.store.database import Database

RULE = "4ad43239-2551-4f34-8b01-a600a9a0f85f"
"""The bundled rule whose alerts take the other tool's name and severity."""

HISTORY = 7 * DAY
HALVING_HOURS = 4
"""A mild alert's weight is halved once it has fired in this many earlier hours."""
WEAK_SIGNAL = 0.25

_INFORMATIONAL, _LOW, _MEDIUM, _HIGH, _CRITICAL = _WEIGHTS = 0.1, 0.3, 0.6, 0.9, 1.0
_WORDS = {
    word: weight
    for weight, words in {
        _INFORMATIONAL: "informational informative info none debug",
        _LOW: "low minor notice p4",
        _MEDIUM: "medium moderate warning p3",
        _HIGH: "high major severe important p2",
        _CRITICAL: "critical veryhigh emergency fatal p0 p1",
    }.items()
    for word in words.split()
}
# The numbers from which each vendor's alerts are low, medium, high and critical.
_SCALES = {
    "wazuh": (4, 8, 12, 15),
    "aws.guardduty": (1, 4, 7, 9),
    "crowdstrike": (2, 3, 4, 5),
    "m365_defender": (2, 3, 4, 5),
    "microsoft_defender_endpoint": (2, 3, 4, 5),
    "o365": (2, 3, 4, 5),
}
_OUT_OF_100 = {"crowdstrike": (20, 40, 60, 80), "": (11, 22, 48, 74)}
# These count down.
_PRIORITIES = {
    "suricata": {1: _HIGH, 2: _MEDIUM},
    "snort": {1: _HIGH, 2: _MEDIUM},
    "panw": {1: _CRITICAL, 2: _HIGH, 3: _MEDIUM},
}
_NAMES_A_SEVERITY = re.compile(
    r"(?:severity(?:[._]?(?:name|label|level|text|value))?|priority|threat_?level|risk_?level)$",
    re.IGNORECASE,
)
_is_a_severity = Memo(lambda name: bool(_NAMES_A_SEVERITY.search(name)), budget=1_000_000)

# The tactic that an alert's name speaks of, for tools that give none. The first that fits is taken.
_TACTICS = {
    "reconnaissance": r"scan|\bprob(?:e|ing)\b|\b40[0-4]\b|forbidden|enumerat|\brecon",
    "credential-access": r"brute|spray|credential|(?:log.?[io]n|authentication) fail|failed log",
    "privilege-escalation": r"privilege|escalat|\bsudo\b|\bto root\b|changed uid|setuid",
    "command-and-control": r"beacon|\bc2\b|\bcnc\b|trojan|backdoor|botnet|tunnel",
    "execution": r"shell|command (?:injection|execution)|code execution|malware",
    "initial-access": r"exploit|injection|traversal|\bxss\b|web attack|suspicious url|\bcve-",
    "persistence": r"persisten|new (?:user|account|service)|(?:user|account) (?:added|created)",
    "exfiltration": r"exfiltrat|data (?:leak|theft|loss)",
}
_OWN_TACTIC = ("threat.tactic.name", "rule.mitre.tactic")

_NAMED_BY = ("rule.name", "fortinet.firewall.attack", "message", "event.reason", "event.action")
_MAY_BE_ONE = frozenset({"event.kind", "event.category"})
_THREATS = re.compile("intrusion_detection|malware")


def is_tool_alert(event: Event) -> bool:
    """Whether another tool raised this alert. Some shippers give one the kind "event"."""
    if _MAY_BE_ONE.isdisjoint(fields := event.fields):
        return False
    kind = fields.get("event.kind", ())
    if kind in ("alert", "signal") or (type(kind) is list and "alert" in kind):
        return True
    if fields.get("event.dataset") == "aws.guardduty" or "fortinet.firewall.attack" in fields:
        return True
    return bool(kind and _THREATS.search(str(fields.get("event.category"))) and _in_words(fields))


def weigh_tool_alerts(events: list[Event], database: Database) -> None:
    """Sets `logwarden.tool_alert`, from 0 to 1, for Sigma rules to read.

    A mild alert that fires here every hour means little. A grave one never fades, or an attacker
    could make it routine beforehand.
    """
    sightings = SightingStore(database)
    earlier_hours: dict[tuple[str, int], int] = {}
    for event in sorted(filter(is_tool_alert, events), key=lambda event: event.time):
        fields, hour = event.fields, event.time - event.time % HOUR
        given = next((str(fields[name]) for name in _NAMED_BY if name in fields), "Unnamed alert")
        name = redact(fields.setdefault("rule.name", given.partition("\n")[0].strip()))[:MAX_NAME]
        if (name, hour) not in earlier_hours:
            sightings.record(("tool_alert", name, str(hour)), hour, "")
            earlier_hours[name, hour] = sightings.count("tool_alert", name, hour - HISTORY, hour)
        if (weight := _weight(fields)) < _HIGH:
            weight /= 1 + earlier_hours[name, hour] / HALVING_HOURS
        fields["logwarden.tool_alert"] = round(weight, 3)
        if tactic := _tactic_of(fields, name):
            fields["logwarden.tactic"] = tactic
            fields["logwarden.target"] = target_of(fields)
            fields["logwarden.earlier_hours"] = earlier_hours[name, hour]
        if weight >= WEAK_SIGNAL:
            add_signal(fields, "tool_alert", f'another tool reported "{name}"')


def _tactic_of(fields: Fields, name: str) -> str | None:
    """Only the first of the tool's own counts: Wazuh gives a plain login four."""
    if by_name := _tactic_in[name]:
        return by_name
    own = next(filter(None, map(fields.get, _OWN_TACTIC)), "")
    tags = (str(tag).lower().replace(" ", "-") for tag in (own if type(own) is list else [own]))
    return next(iter(tactics_among(tags)), None)


_tactic_in = Memo(
    lambda name: next((it for it, words in _TACTICS.items() if re.search(words, name.lower())), ""),
    budget=1_000_000,
)


def under_its_own_name(finding: Finding, fields: Fields) -> Finding:
    """Adds the tool's name and severity to the entity, so that each signature is an alert."""
    weight = _weight(fields)
    severity = "CRITICAL" if weight > _HIGH else "HIGH" if weight == _HIGH else "MEDIUM"
    own = {"tool": tool_of(fields), "severity": severity, "name": redact(fields["rule.name"])}
    return replace(finding, entity=f"{finding.entity}\t{entity_key(own.items())}")


def as_reported(detector: DetectorInfo, entity: str) -> DetectorInfo:
    """The detector as an alert about this entity describes it."""
    if detector.id != RULE or "tool" not in (own := entity_values(entity)):
        return detector
    severity = Severity[own["severity"]]
    description = f"Reported by {own['tool']} as {severity.name.lower()}."
    return replace(
        detector, name=own["name"], severity=severity, description=description, tool=own["tool"]
    )


def tool_of(fields: Fields) -> str:
    names = fields.get("event.dataset"), fields.get("event.module"), fields.get("observer.product")
    return str(next(filter(None, names), "another tool")).lower()


def _weight(fields: Fields) -> float:
    """A number means nothing without its scale, so where that is unknown only words count."""
    tool = tool_of(fields)
    vendor = tool if tool in _SCALES else tool.partition(".")[0]
    try:
        number = float(fields["rule.level" if "rule.level" in fields else "event.severity"])
    except KeyError, TypeError, ValueError, OverflowError:
        return _in_words(fields) or _LOW
    if "rule.level" in fields:
        return _WEIGHTS[bisect_right(_SCALES["wazuh"], number)]
    if vendor in _PRIORITIES and number <= 10:
        return _PRIORITIES[vendor].get(int(max(number, 0)), _LOW)
    if in_words := _in_words(fields):
        return in_words
    if number > (5 if vendor in _OUT_OF_100 else 10):
        return _WEIGHTS[bisect_right(_OUT_OF_100.get(vendor, _OUT_OF_100[""]), number)]
    return _WEIGHTS[bisect_right(_SCALES[vendor], number)] if vendor in _SCALES else _LOW


def _in_words(fields: Fields) -> float | None:
    """The least nested field is about the alert itself, and deeper ones about its parts."""
    found = [
        ("severity" in name.lower(), -name.count("."), weight)
        for name, value in fields.items()
        if _is_a_severity[name]
        for word in (value if type(value) is list else [value])
        if (weight := _WORDS.get(re.sub(r"[\W_]", "", str(word)[:20].lower())))
    ]
    return max(found)[-1] if found else None
