"""What to do about an incident, most urgent first."""

from logwarden.records import Alert, Indicator, Severity
from logwarden.text.display import listed
from logwarden.triage.gravity import is_intrusion

MAX_ACTIONS = 6

_INSIDE = {
    "credential-access": "Change the passwords and keys that are stored on {hosts}.",
    "persistence": "Look on {hosts} for new accounts, keys, services and scheduled jobs.",
    "privilege-escalation": "Review who has administrator rights on {hosts}.",
    "execution": "Find what was run on {hosts}, and stop what is still running.",
    "defense-evasion": "Check that logging and protection still work on {hosts}.",
    "lateral-movement": "Check the other hosts that {hosts} can reach.",
    "command-and-control": "Review the outgoing connections of {hosts}.",
    "exfiltration": "Find out what data left {hosts}, and whether that must be reported.",
    "impact": "Check that the backups of {hosts} are intact and out of reach.",
}
_OUTSIDE = {
    "initial-access": "Check whether the attacked pages are vulnerable, and patch them.",
    "execution": "Check whether the attacked pages are vulnerable, and patch them.",
    "credential-access": "Limit login attempts, and require keys or a second factor.",
}


def actions_for(alerts: list[Alert], indicators: list[Indicator]) -> list[str]:
    if not alerts:
        return ["Check that it was rightly cleared, and close it."]
    inside = [alert for alert in alerts if alert.inside]
    hosts, users = _hosts(inside), sorted({user for alert in inside for user in alert.users})
    actions = []
    if is_intrusion(alerts):
        actions.append(f"Take {hosts} off the network, and keep disks and logs as evidence.")
        if users:
            actions.append(f"End the sessions of {listed(users)}, and change the credentials.")
    elif inside:
        actions.append(f"Ask whoever looks after {hosts} whether this was expected.")
    if addresses := [each.value for each in indicators if each.type == "ip"]:
        is_pressing = any(a.severity >= Severity.MEDIUM and not a.is_futile for a in alerts)
        condition = "unless it is yours" if is_pressing else "if it keeps coming back"
        actions.append(f"Block {listed(addresses)}, {condition}.")
    for tactic, action in _INSIDE.items():
        if concerned := [alert for alert in inside if tactic in alert.detector.tactics[:1]]:
            actions.append(action.format(hosts=_hosts(concerned)))
    tried = {tactic for a in alerts if not a.inside for tactic in a.detector.tactics[:1]}
    actions += (action for tactic, action in _OUTSIDE.items() if tactic in tried)
    return list(dict.fromkeys(actions))[:MAX_ACTIONS] or ["Decide whether this was expected."]


def _hosts(alerts: list[Alert]) -> str:
    return listed(sorted({host for alert in alerts for host in alert.hosts})) or "the host"
