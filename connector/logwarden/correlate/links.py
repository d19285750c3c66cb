"""What joins one alert to another: address to account to host to process, and on to the next host.

A link bridges a silence, and the rarer its entity, the longer. An entity that a crowd shares, such
as a proxy, a busy host or a deployment account, links only together with another.
"""

from collections.abc import Iterator
from ipaddress import ip_network
from itertools import filterfalse, islice

from logwarden.core.addresses import is_loopback
from logwarden.core.records import DAY, HOUR, MINUTE, Alert, Link, link_key
from logwarden.detect.entities import is_personal
from logwarden.enrich.roles import CLOUD
from logwarden.parsers.marking import account_of
from logwarden.store.baseline import SightingStore

ADDRESS_REACH = DAY
INSIDE_REACH = 2 * HOUR
BREAK_IN_REACH = HOUR
"""From an attack on a host to activity inside it."""
CLOUD_REACH = 12 * HOUR
"""A stolen session is used at leisure, and leaves no trail of processes to follow."""
LEAST_REACH = 2 * MINUTE
MAX_LINKS = 100_000
"""Of one sort, for one alert. Each host has links for each account."""

# How many it is usual to have of each. Three times as many are a crowd.
_USUAL = {"accounts_at": 1, "browsers_at": 5, "accounts_on": 3, "hosts_of": 4, "attackers_of": 2}
_CROWD = 3


class Linker:
    def __init__(self, sightings: SightingStore) -> None:
        self._sightings = sightings

    def links_of(self, alert: Alert) -> list[Link]:
        # Among an account's own logins are the office and the VPN, which link nothing.
        addresses = [] if alert.is_of_an_account else list(filterfalse(is_loopback, alert.ips))
        from_addresses = (link for ip in addresses for link in self._from_address(alert, ip))
        links = list(islice(from_addresses, MAX_LINKS))
        if alert.window:  # one burst is several alerts where it crosses from one period to the next
            links.append(_shared(alert, alert.window, "window", alert.detector.id, alert.entity))
        if alert.login and not is_loopback(alert.login.ip):
            links += self._from_address(alert, alert.login.ip)
        if alert.inside or not addresses:
            inside = (link for host in alert.hosts for link in self._inside(alert, host.lower()))
            links += islice(inside, MAX_LINKS)
            links += self._of_accounts(alert)
        else:
            links += self._outside(alert, addresses)
            if alert.entity.startswith("logwarden.account="):  # it is aimed at that account
                links += self._of_accounts(alert)
        return list({link.key: link for link in links}.values())

    def address_weight(self, ip: str, before: int) -> float:
        return min(self._weight(crowd, ip, before) for crowd in ("accounts_at", "browsers_at"))

    def has_logged_in(self, ip: str, before: int) -> bool:
        return bool(self._sightings.count("accounts_at", ip, 0, before, limit=1))

    def host_at(self, ip: str) -> str | None:
        hosts = self._sightings.values("hosts_at", ip, limit=2)
        return hosts[0] if len(hosts) == 1 else None

    def _weight(self, crowd: str, entity: str, before: int) -> float:
        """An entity's rarity, from 1 to 0. An attack's own events cannot lower it."""
        usual = _USUAL[crowd]
        size = self._sightings.count(crowd, entity, 0, before, limit=_CROWD * usual + 1)
        return 0 if size > _CROWD * usual else min(1, (usual / max(size, 1)) ** 2)

    def _from_address(self, alert: Alert, ip: str) -> Iterator[Link]:
        if weight := self.address_weight(ip, alert.start):
            yield _shared(alert, weight * ADDRESS_REACH, "address", ip)
        else:
            for host in alert.hosts or [""]:
                yield _shared(alert, LEAST_REACH, "route", ip, host)
        for account in _accounts(alert):
            yield _shared(alert, ADDRESS_REACH, "visitor", ip, account)
        if owner := self.host_at(ip):
            yield from self._on_host(alert, owner)

    def _on_host(self, alert: Alert, host: str) -> Iterator[Link]:
        if weight := self._weight("accounts_on", host, alert.start):
            yield _shared(alert, weight * INSIDE_REACH, "host", host)

    def _of_accounts(self, alert: Alert) -> Iterator[Link]:
        reach = CLOUD_REACH if CLOUD in alert.traces else INSIDE_REACH
        for account in _accounts(alert):
            if weight := self._weight("hosts_of", account, alert.start):
                yield _shared(alert, weight * reach, "account", account)

    def _inside(self, alert: Alert, host: str) -> Iterator[Link]:
        yield from self._on_host(alert, host)
        for user in alert.users or [""]:
            yield _shared(alert, INSIDE_REACH, "seat", host, user)
        for field, role, other in (
            ("process.entity_id", "process", "child of"),
            ("process.parent.entity_id", "child of", "process"),
        ):
            for id in alert.traces.get(field, ()):
                keys = link_key(role, host, id), link_key(other, host, id)
                yield Link(*keys, alert.start - INSIDE_REACH, alert.end + INSIDE_REACH)
        if not (alert.login or (alert.inside and alert.ips)):
            yield self._after_an_attack(alert, host)

    def _outside(self, alert: Alert, addresses: list[str]) -> Iterator[Link]:
        """Strangers knock on every exposed host all day, so a target never links two of them."""
        for ip in addresses:
            yield self._after_an_attack(alert, ip)  # a target that now answers, or attacks
            for field in alert.detector.links:
                network = ip_network((ip, 48 if ":" in ip else 16), strict=False)
                for value in alert.traces.get(field, ()):
                    yield _shared(alert, INSIDE_REACH, field, value, str(network))
        if alert.detector.tool:  # or each stranger who tries a well-known exploit is an incident
            for target in alert.traces.get("destination.ip") or alert.hosts:
                yield _shared(alert, ADDRESS_REACH, "signature", alert.detector.name, target)
        if not alert.is_futile:
            aimed_at = alert.traces.get("destination.ip", [])
            hosts = [*filter(None, map(self.host_at, aimed_at))] or alert.hosts
            for target in (*aimed_at, *hosts):
                keys = link_key("attack on", target), link_key("activity in", target)
                yield Link(*keys, alert.start, alert.end)

    def _after_an_attack(self, alert: Alert, target: str) -> Link:
        reach = BREAK_IN_REACH * self._weight("attackers_of", target, alert.start)
        keys = link_key("activity in", target), link_key("attack on", target)
        return Link(*keys, alert.start - round(max(reach, LEAST_REACH)), alert.end)


def _accounts(alert: Alert) -> list[str]:
    """Several people can use one cloud role, whose records also name the person."""
    people = (
        alert.traces.get("logwarden.account") if CLOUD in alert.traces and alert.inside else None
    )
    return list(filter(is_personal, people or map(account_of, alert.users)))


def _shared(alert: Alert, reach: float, kind: str, *names: str) -> Link:
    """A link to alerts with the same key up to `reach` away. Each side covers half."""
    key, half = link_key(kind, *names), round(reach / 2)
    return Link(key, key, alert.start - half, alert.end + half)
