"""Packets as filterlog writes them on pfSense and OPNsense."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import CONNECTION, DENIED, typed

# 5,,,1000000103,em0,match,block,in,4,0x0,,64,1,0,DF,6,tcp,60,203.0.113.9,10.0.0.5,40100,22,0,S
_OPENING = r"^\d+,([^,\s]*,){5}(pass|block|reject),(in|out),[46],"
_ACTION, _IP_VERSION = 6, 8
_PROTOCOL_AND_SOURCE = {"4": (16, 18), "6": (12, 15)}


def parse(message: str) -> Fields | None:
    cells = message.split(",", 24) + [""] * 24
    if cells[_IP_VERSION] not in _PROTOCOL_AND_SOURCE:
        return None
    protocol, source = _PROTOCOL_AND_SOURCE[cells[_IP_VERSION]]
    names = ["source.address", "destination.address"]
    if cells[protocol].lower() in ("tcp", "udp"):
        names += ["source.port", "destination.port"]
    values = dict(zip(names, cells[source:], strict=False))
    fields = typed(values | {"network.transport": cells[protocol], "event.dataset": "pfsense.log"})
    return fields | (DENIED if cells[_ACTION] in ("block", "reject") else CONNECTION)


PARSER = Parser(programs={"filterlog": parse, _OPENING: parse})
