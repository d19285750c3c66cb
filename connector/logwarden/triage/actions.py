"""What to do about an incident, most urgent first."""

from logwarden.detect.roles import CLOUD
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


def actions_for(alerts: list[Alert], indicators: list[Indicator], machines: list[str]) -> list[str]:
    """`machines` are the site's own addresses from which hostile traffic came."""
    if not alerts:
        return ["Check that it was rightly cleared, and close it."]
    inside = [alert for alert in alerts if alert.inside and CLOUD not in alert.traces]
    in_cloud = [alert for alert in alerts if alert.inside and CLOUD in alert.traces]
    is_pressing = any(a.severity >= Severity.MEDIUM and not a.is_futile for a in alerts)
    actions = []
    if inside and is_intrusion(alerts):
        actions.append(
            f"Take {_hosts(inside)} off the network, and keep disks and logs as evidence."
        )
        if users := _users(inside):
            actions.append(f"End the sessions of {users}, and change the credentials.")
    elif reported := [a for a in inside if a.detector.tool and a.severity >= Severity.HIGH]:
        tools = listed(sorted({alert.detector.tool for alert in reported}))
        advice = (
            f"take {_hosts(reported)} off the network"
            if any(a.hosts for a in reported)
            else "contain what it names"
        )
        actions.append(
            f"Open the alert in {tools}, and unless it is false or was stopped, {advice}."
        )
    elif inside:
        actions.append(f"Ask whoever looks after {_hosts(inside)} whether this was expected.")
    if in_cloud:
        account = _users(in_cloud) or "the cloud account"
        condition = "" if is_intrusion(alerts) else ", unless its owner confirms this"
        actions.append(f"Revoke the sessions and keys of {account}{condition}.")
        actions.append(f"Look in the service's audit log for what else {account} changed.")
    if machines:
        advice = "take it off the network" if is_pressing else "see what is running on it"
        actions.append(
            f"Find your machine at {listed(machines)}, and unless this was expected, {advice}."
        )
    if addresses := [each.value for each in indicators if each.type == "ip"]:
        condition = "unless it is yours" if is_pressing else "if it keeps coming back"
        actions.append(f"Block {listed(addresses)}, {condition}.")
    for tactic, action in _INSIDE.items():
        if concerned := [alert for alert in inside if tactic in alert.detector.tactics[:1]]:
            actions.append(action.format(hosts=_hosts(concerned)))
    tried = {tactic for a in alerts if not a.inside for tactic in a.detector.tactics[:1]}
    actions += (action for tactic, action in _OUTSIDE.items() if tactic in tried)
    return list(dict.fromkeys(actions))[:MAX_ACTIONS] or ["Decide whether this was expected."]


def _users(alerts: list[Alert]) -> str:
    return listed(sorted({user for alert in alerts for user in alert.users}))


def _hosts(alerts: list[Alert]) -> str:
    return listed(sorted({host for alert in alerts for host in alert.hosts})) or "the host"
