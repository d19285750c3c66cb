"""How severe an incident is, who its attackers and victims are, and what to do about it."""

import re
from collections.abc import Iterator
from math import log2
from urllib.parse import urlsplit

from logwarden.core.addresses import as_ip, is_internal, is_loopback
from logwarden.core.display import listed
from logwarden.core.records import Alert, Indicator, Severity
from logwarden.core.secrets import MARK
from logwarden.correlate.links import Linker
from logwarden.enrich.roles import CLOUD, CONTACTED, OWN

_FOOTHOLD = {"initial-access", "credential-access", "execution"}
_ENTRENCHMENT = {
    *("persistence", "privilege-escalation", "lateral-movement"),
    *("command-and-control", "exfiltration", "impact"),
}
_STAGES_OF_AN_INTRUSION = 3
_MOST_FOR_BREADTH = 20
"""Less than lies between two severities, so that breadth only orders incidents within one."""


def severity_of(alerts: list[Alert]) -> Severity:
    """Takes the alerts in order of time."""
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


MAX_INDICATORS = 50

_URL = re.compile(r"(?<!xmlns=.)\b(?:https?|ftp)://[^\s\"'<>|;`)\[\]\\]{3,300}+(?<!…)")
_PRIVATE_NAME = re.compile(
    r"[^.]*|.*\.(?:local(?:host|domain)?|internal|intranet|lan|corp|home|arpa)"
)


def indicators_of(alerts: list[Alert], linker: Linker) -> list[Indicator]:
    own = {ip for alert in alerts for ip in alert.traces.get(OWN, ())}

    def is_own(ip: str) -> bool:
        return is_internal(ip) or ip in own or bool(linker.host_at(ip))

    def found() -> Iterator[Indicator]:
        for alert in alerts:
            # A login that is merely unusual may well be a colleague's.
            knocking = [] if alert.inside and alert.severity < Severity.MEDIUM else alert.ips
            for ip in (*knocking, *alert.traces.get(CONTACTED, ())):
                # Blocking an address that a crowd shares would cut off innocent people.
                if not is_own(ip) and linker.address_weight(ip, alert.start):
                    yield Indicator("ip", ip)
            for url, host in _urls_in(alert):
                if not (is_own(ip) if (ip := as_ip(host)) else _is_own_name(host, alert)):
                    yield Indicator("url", url)

    indicators: dict[Indicator, None] = {}
    for indicator in found():
        indicators[indicator] = None
        if len(indicators) == MAX_INDICATORS:
            break
    return list(indicators)


def own_machines(alerts: list[Alert], linker: Linker) -> list[str]:
    """The site's addresses from which hostile traffic came, other than proxies."""
    found = (
        ip
        for alert in alerts
        if not alert.inside
        for ip in alert.ips
        if is_internal(ip) or ip in alert.traces.get(OWN, ())
        if not is_loopback(ip) and linker.address_weight(ip, alert.start)
    )
    return list(dict.fromkeys(found))


def victims_of(alerts: list[Alert], machines: list[str]) -> list[str]:
    """Hosts, machines that are known only by their address, and accounts that were used."""
    hosts = (host for alert in alerts if CLOUD not in alert.traces for host in alert.hosts)
    targets = (ip for alert in alerts for ip in alert.traces.get("destination.ip", ()))
    accounts = (user for alert in alerts if alert.inside for user in alert.users)
    return sorted({*hosts, *machines, *filter(is_internal, targets), *accounts})


def _urls_in(alert: Alert) -> Iterator[tuple[str, str]]:
    """Those that a hostile command names, each with its host. A tool's alert links to the tool."""
    is_on_a_host = alert.inside and CLOUD not in alert.traces and not alert.detector.tool
    for evidence in alert.evidence if is_on_a_host and alert.severity >= Severity.HIGH else ():
        for url in _URL.findall(evidence.text.replace(f"{MARK}@", "")):
            try:
                yield url, urlsplit(url).hostname or ""
            except ValueError:
                continue


def _is_own_name(name: str, alert: Alert) -> bool:
    domains = (host.lower().split(".")[-2:] for host in alert.hosts)
    return bool(_PRIVATE_NAME.fullmatch(name)) or name.split(".")[-2:] in domains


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
