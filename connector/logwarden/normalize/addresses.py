"""Network addresses as ECS wants them."""

import re
import socket
from ipaddress import ip_address

from logwarden.records import Fields

_INTERNAL = re.compile(r"(?:10|127|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.|f[cd]\w\w:|::1$")


def is_ip(text: str) -> bool:
    try:
        socket.inet_pton(socket.AF_INET6 if ":" in text else socket.AF_INET, text)
    except OSError, ValueError:
        return False
    return True


def is_public(text: str) -> bool:
    return is_ip(text) and not ip_address(text).is_private


def is_internal(ip: str) -> bool:
    return bool(_INTERNAL.match(ip))


def unmapped(ip: str) -> str:
    """A server that listens on IPv6 logs an IPv4 client as ::ffff:192.0.2.7."""
    return ip.removeprefix("::ffff:") if "." in ip else ip


def source_fields(address: str, port: str | None = None) -> Fields:
    """`source.ip` is set only for a real address: logs also put host names there."""
    fields: Fields = {"source.address": address}
    if is_ip(address):
        fields["source.ip"] = unmapped(address)
    if port:
        fields["source.port"] = int(port)
    return fields
