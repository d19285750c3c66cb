"""Microsoft Defender XDR's device events, as far as they go beyond what `endpoint` reads."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import for_sigma

_ACTION = "m365_defender.event.action.type"
# The shipper gives these the direction "unknown".
_DIRECTIONS = {
    **dict.fromkeys(("ConnectionSuccess", "ConnectionRequest", "ConnectionFailed"), "egress"),
    "InboundConnectionAccepted": "ingress",
}


def translate(fields: Fields) -> Fields:
    if not (direction := _DIRECTIONS.get(str(fields[_ACTION]))):
        return {}
    fields["network.direction"] = direction
    peer = fields.get("url.domain") or fields.get("m365_defender.event.remote.url")
    return for_sigma({"DestinationHostname": peer})


PARSER = Parser(documents={_ACTION: translate})
