"""Packets as iptables, nftables and ufw log them."""

import re

from logwarden.core.addresses import as_ip, source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# [UFW BLOCK] IN=eth0 OUT= MAC=90:10:35 SRC=203.0.113.36 DST=10.0.0.5 LEN=52 PROTO=TCP SPT=1 DPT=445
_PAIR = re.compile(r" (SRC|DST|PROTO|SPT|DPT)=(\S++)")
# A rule's prefix is short, and can look like a program's name.
_OPENING = r"^(\[ *[\d.]+\] )?(\[[^\]]{0,40}\] ?|[\w:.-]+ ?|([A-Z\d:_-]+ ){2,4})?IN=\S* (OUT|SRC)="
_PROGRAMS = (_OPENING, "kernel", "ulogd", "iptables", "nftables", "ufw")
_DENIED = re.compile(r"drop|deny|denied|block|reject|-D\]", re.IGNORECASE)


def parse(message: str) -> Fields | None:
    prefix, found, packet = message.partition("IN=")
    if not found:
        return None
    # An ICMP error quotes, in brackets, the packet that caused it.
    values = dict(_PAIR.findall(packet.partition(" [")[0]))
    if "SRC" not in values or not (destination := as_ip(values.get("DST", ""))):
        return None
    fields = source_fields(values["SRC"]) | {
        "event.dataset": "iptables.log",
        "event.category": "network",
        "destination.ip": destination,
        "network.transport": values.get("PROTO", "").lower(),
    }
    for name, ecs in (("SPT", "source.port"), ("DPT", "destination.port")):
        if (port := values.get(name, "")[:5]).isdecimal():
            fields[ecs] = int(port)
    if _DENIED.search(prefix):
        fields["event.type"] = "denied"
    return fields


PARSER = Parser(programs=dict.fromkeys(_PROGRAMS, parse))
