"""An incident's attackers and victims, and what to do about it."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from logwarden.core.addresses import as_ip, is_internal, is_loopback
from logwarden.core.display import listed
from logwarden.core.records import Alert, Indicator, Severity
from logwarden.core.secrets import MARK
from logwarden.correlate.links import Linker
from logwarden.correlate.severity import is_intrusion
from logwarden.enrich.roles import CLOUD, CONTACTED, GUESSED, OWN, PROXY

MAX_INDICATORS = 50
MAX_ACTIONS = 6

_URL = re.compile(r"(?<!xmlns=.)\b(?:https?|ftp)://[^\s\"'<>|;`)\[\]\\]{3,300}+(?<!…)")
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([\w.:]++)/")
_PRIVATE_NAME = re.compile(
    r"[^.]*|.*\.(?:local(?:host|domain)?|internal|intranet|lan|corp|home|arpa)"
)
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


def indicators_of(alerts: list[Alert], linker: Linker) -> list[Indicator]:
    own = {ip for alert in alerts for ip in alert.traces.get(OWN, ())}

    def is_own(ip: str) -> bool:
        return is_internal(ip) or ip in own or bool(linker.host_at(ip))

    def found() -> Iterator[Indicator]:
        for alert in alerts:
            doubted = alert.ips if _may_be_a_colleague(alert) else alert.traces.get(GUESSED, ())
            knocking = sorted(set(alert.ips).difference(doubted))
            if alert.is_futile:  # a colleague who mistypes
                knocking = [ip for ip in knocking if not linker.has_logged_in(ip, alert.start)]
            for ip in (*knocking, *alert.traces.get(CONTACTED, ()), *_called_back(alert)):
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


def _may_be_a_colleague(alert: Alert) -> bool:
    """Whether its addresses may be those of the account's owner, or of an administrator."""
    if alert.is_a_break_in:
        return False
    is_administrative = CLOUD in alert.traces and not alert.detector.tool
    return alert.entity.startswith("logwarden.account=") or (
        alert.inside and (alert.severity < Severity.MEDIUM or is_administrative)
    )


def own_machines(alerts: list[Alert], linker: Linker) -> list[str]:
    """The site's addresses from which hostile traffic came, other than proxies."""
    found = (
        ip
        for alert in alerts
        if not alert.inside
        for ip in alert.ips
        if is_internal(ip) or ip in alert.traces.get(OWN, ())
        if ip not in alert.traces.get(PROXY, ())
        if not is_loopback(ip) and linker.address_weight(ip, alert.start)
    )
    return list(dict.fromkeys(found))


def victims_of(alerts: list[Alert], machines: list[str]) -> list[str]:
    """Hosts, machines that are known only by their address, and accounts that were used."""
    hosts = (host for alert in alerts if CLOUD not in alert.traces for host in alert.hosts)
    targets = (ip for alert in alerts for ip in alert.traces.get("destination.ip", ()))
    accounts = (user for alert in alerts if _concerns_its_accounts(alert) for user in alert.users)
    return sorted({*hosts, *machines, *filter(is_internal, targets), *accounts})


def _concerns_its_accounts(alert: Alert) -> bool:
    """The accounts of a failed guess are not its victims."""
    return alert.inside or bool(alert.detector.tool and CLOUD in alert.traces)


def _hostile_commands(alert: Alert) -> list[str]:
    """The evidence of a severe alert on a host. Another tool's holds links to that tool."""
    is_on_a_host = alert.inside and CLOUD not in alert.traces and not alert.detector.tool
    is_hostile = is_on_a_host and alert.severity >= Severity.HIGH
    return [evidence.text for evidence in alert.evidence] if is_hostile else []


def _called_back(alert: Alert) -> list[str]:
    found = (ip for text in _hostile_commands(alert) for ip in _SOCKET.findall(text))
    return list(filter(None, map(as_ip, found)))


def _urls_in(alert: Alert) -> Iterator[tuple[str, str]]:
    """Yields each URL that a hostile command names, with its host."""
    for text in _hostile_commands(alert):
        for url in _URL.findall(text.replace(f"{MARK}@", "")):
            whole = url.partition("?")[0] if f"{url}{MARK}" in text else url
            try:
                yield whole, urlsplit(whole).hostname or ""
            except ValueError:
                continue


def _is_own_name(name: str, alert: Alert) -> bool:
    domains = (host.lower().split(".")[-2:] for host in alert.hosts)
    return bool(_PRIVATE_NAME.fullmatch(name)) or name.split(".")[-2:] in domains


def actions_for(alerts: list[Alert], indicators: list[Indicator], machines: list[str]) -> list[str]:
    """`machines` are the site's own addresses from which hostile traffic came."""
    if not alerts:
        return ["Check that it was rightly cleared, and close it."]
    inside = [alert for alert in alerts if alert.inside and CLOUD not in alert.traces]
    in_cloud = [
        alert for alert in alerts if CLOUD in alert.traces and _concerns_its_accounts(alert)
    ]
    is_pressing = any(a.severity >= Severity.MEDIUM and not a.is_futile for a in alerts)
    actions = []
    opened = _users([alert for alert in alerts if alert.is_a_break_in])
    if inside and is_intrusion(alerts):
        actions.append(
            f"Take {_hosts(inside)} off the network, and keep disks and logs as evidence."
        )
        if users := _users(inside):
            actions.append(f"End the sessions of {users}, and change the credentials.")
    elif opened:
        actions.append(f"Lock {opened} or change the password, and check the second factors.")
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
        actions.append(f"Undo what {account} changed, and look in the audit log for more.")
    if machines:
        advice = "take it off the network" if is_pressing else "see what is running on it"
        actions.append(
            f"Find your machine at {listed(machines)}, and unless this was expected, {advice}."
        )
    if proxies := sorted({ip for alert in alerts for ip in alert.traces.get(PROXY, ())}):
        actions.append(
            f"Find the client behind {listed(proxies)}. If that is your proxy, name it in "
            "trusted_proxies and log X-Forwarded-For."
        )
    if targets := victims_of([a for a in alerts if _may_have_worked(a)], []):
        actions.append(f"Check {listed(targets)} for signs that it worked.")
    if addresses := [each.value for each in indicators if each.type == "ip"]:
        condition = "unless it is yours" if is_pressing else "if it keeps coming back"
        actions.append(f"Block {listed(addresses)}, {condition}.")
    for tactic, action in _INSIDE.items():
        if concerned := [alert for alert in inside if tactic in alert.detector.tactics[:1]]:
            actions.append(action.format(hosts=_hosts(concerned)))
    tried = {tactic for a in alerts if not a.inside for tactic in a.detector.tactics[:1]}
    actions += (action for tactic, action in _OUTSIDE.items() if tactic in tried)
    return list(dict.fromkeys(actions))[:MAX_ACTIONS] or ["Decide whether this was expected."]


def _may_have_worked(alert: Alert) -> bool:
    """Another tool's severe alert about traffic that came in and was not stopped."""
    is_incoming = not (alert.inside or {CLOUD, CONTACTED} & alert.traces.keys())
    is_severe = bool(alert.detector.tool) and alert.severity >= Severity.HIGH
    return is_severe and is_incoming and not alert.is_futile


def _users(alerts: list[Alert]) -> str:
    return listed(sorted({user for alert in alerts for user in alert.users}))


def _hosts(alerts: list[Alert]) -> str:
    return listed(sorted({host for alert in alerts for host in alert.hosts})) or "the host"
