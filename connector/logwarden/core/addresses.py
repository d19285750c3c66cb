"""Network addresses as ECS wants them, and which of them are the site's own."""

import re
import socket
from collections.abc import Iterator, Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address
from itertools import filterfalse

from logwarden.core.records import Fields

Networks = Sequence[IPv4Network | IPv6Network]

HOPS = "nginx.access.remote_ip_list"
"""Filebeat's name for the addresses that a request passed through, the nearest last."""
FORWARDED_FOR = "http_x_forwarded_for"
"""nginx's name for the header, where it is logged apart from the address that connected."""

_INTERNAL = re.compile(
    r"(?:10|127|169\.254|192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\."
    r"|(?:f[cd]\w\w|fe80):|(?:::1?|0\.0\.0\.0)$"
)
# How a server that listens on IPv6, or stands behind a translator, logs an IPv4 client.
_AROUND_IPV4 = tuple(
    socket.inet_pton(socket.AF_INET6, prefix)[:12]
    for prefix in ("::ffff:0:0", "::ffff:0:0:0", "64:ff9b::")
)
_WITH_PORT = re.compile(r"(?:((?:::ffff:)?\d++\.[\d.]++)(?=:)|\[([^\]]++)\])(?::(\d++))?")

_LIKE_AN_ADDRESS = re.compile(
    r"(?<![\w.])(?<!\w/)(?:\d{1,3}(?:\.\d{1,3}){3}"
    r"|(?=[\da-f:]{0,35}::|(?:[\da-f]{1,4}:){7})[\da-f:.]{3,45}+)(?![\w.])"
)


def as_ip(text: str) -> str | None:
    """One spelling for each address, without a port or a zone. None, if it is no address."""
    try:
        if ":" not in text:
            socket.inet_pton(socket.AF_INET, text)
            return text
        if found := _WITH_PORT.fullmatch(text):
            return as_ip(found[1] or found[2])
        packed = socket.inet_pton(socket.AF_INET6, text.partition("%")[0])
    except OSError, ValueError:
        return None
    if packed.startswith(_AROUND_IPV4):
        return socket.inet_ntop(socket.AF_INET, packed[12:])
    return socket.inet_ntop(socket.AF_INET6, packed)


def addresses_in(text: str) -> Iterator[str]:
    """The addresses that stand by themselves, unlike the version in Chrome/120.0.0.0."""
    return filter(None, map(as_ip, _LIKE_AN_ADDRESS.findall(text)))


def split_port(text: str) -> tuple[str, str]:
    """The address and the port in `192.0.2.7:22` or `[::1]:22`. Any other text has no port."""
    found = _WITH_PORT.fullmatch(text)
    return (found[1] or found[2], found[3] or "") if found else (text, "")


def is_internal(ip: str) -> bool:
    return bool(_INTERNAL.match(ip))


def is_loopback(ip: str) -> bool:
    return ip.startswith("127.") or ip == "::1"


def is_within(ip: str, networks: Networks) -> bool:
    return any(ip_address(ip) in network for network in networks)


def source_fields(address: str, port: str | None = None) -> Fields:
    """`source.ip` is set only for a real address: logs also put host names there."""
    fields: Fields = {"source.address": address}
    if ip := as_ip(address):
        fields["source.ip"] = ip
    if port:
        fields["source.port"] = int(port)
    return fields


def client_among(hops: list[str], proxies: Networks) -> str | None:
    """The nearest address that is not a proxy of ours. Whatever precedes it, the client wrote.

    Until a private proxy is named, any private address is one, if a public one lies beyond it.
    """

    def is_named(ip: str) -> bool:
        return is_loopback(ip) or is_within(ip, proxies)

    trusts_any_private = not any(is_internal(str(each[0])) for each in proxies)
    passed: list[str] = []
    for ip in map(as_ip, reversed(hops)):
        if ip is None:
            if passed:
                break
        elif is_named(ip) or (trusts_any_private and is_internal(ip)):
            passed.append(ip)
        else:
            return ip
    return next(filterfalse(is_named, passed), passed[-1] if passed else None)
