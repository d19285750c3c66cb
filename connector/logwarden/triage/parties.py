"""An incident's attackers and victims. Only an attacker's address or URL is an indicator."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from logwarden.detect.roles import CLOUD, CONTACTED, OWN
from logwarden.normalize.addresses import as_ip, is_internal, is_loopback
from logwarden.records import Alert, Indicator, Severity
from logwarden.text.secrets import MARK
from logwarden.triage.links import Linker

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
