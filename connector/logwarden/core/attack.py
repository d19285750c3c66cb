"""MITRE ATT&CK's tactics, as Sigma's tags name them, in the order that an intrusion takes."""

from collections.abc import Iterable

from logwarden.core.records import DetectorInfo, Fields

TACTICS = {
    "reconnaissance": ("TA0043", "Reconnaissance"),
    "resource-development": ("TA0042", "Resource Development"),
    "initial-access": ("TA0001", "Initial Access"),
    "execution": ("TA0002", "Execution"),
    "persistence": ("TA0003", "Persistence"),
    "privilege-escalation": ("TA0004", "Privilege Escalation"),
    "defense-evasion": ("TA0005", "Defense Evasion"),
    "credential-access": ("TA0006", "Credential Access"),
    "discovery": ("TA0007", "Discovery"),
    "lateral-movement": ("TA0008", "Lateral Movement"),
    "collection": ("TA0009", "Collection"),
    "command-and-control": ("TA0011", "Command and Control"),
    "exfiltration": ("TA0010", "Exfiltration"),
    "impact": ("TA0040", "Impact"),
}

# Newer Sigma rules split Defense Evasion in two.
_SYNONYMS = {"stealth": "defense-evasion", "defense-impairment": "defense-evasion"}


def tactics_among(tags: Iterable[str]) -> tuple[str, ...]:
    names = (_SYNONYMS.get(tag, tag) for tag in tags)
    return tuple(dict.fromkeys(name for name in names if name in TACTICS))


def threat_fields(detectors: Iterable[DetectorInfo]) -> Fields:
    tags, techniques = set(), set[str]()
    for detector in detectors:
        tags |= {*detector.tactics}
        techniques.update(detector.techniques)
    tactics = [tactic for tag, tactic in TACTICS.items() if tag in tags]
    return {
        "threat.framework": "MITRE ATT&CK",
        "threat.tactic.id": [id for id, _ in tactics],
        "threat.tactic.name": [name for _, name in tactics],
        "threat.technique.id": sorted({each.partition(".")[0] for each in techniques}),
        "threat.technique.subtechnique.id": sorted(each for each in techniques if "." in each),
    }
