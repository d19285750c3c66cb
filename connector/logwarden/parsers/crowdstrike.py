"""CrowdStrike Falcon Data Replicator's events, as far as they go beyond what `endpoint` reads."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import for_sigma, renamed

_NAMES = {
    "process.name": ["crowdstrike.ContextBaseFileName"],
    "process.parent.name": ["crowdstrike.ParentBaseFileName"],
}
_INTEGRITY = {"4096": "Low", "8192": "Medium", "12288": "High", "16384": "System"}


def translate(fields: Fields) -> Fields:
    found = renamed(fields, _NAMES)
    if str(fields.get("event.action")).startswith("NetworkConnectIP"):
        fields["network.direction"] = "egress"
    level = _INTEGRITY.get(str(fields.get("crowdstrike.IntegrityLevel")))
    return found | for_sigma({"IntegrityLevel": level})


PARSER = Parser(documents={"crowdstrike.ConfigStateHash": translate})
