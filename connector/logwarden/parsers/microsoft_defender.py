"""Microsoft Defender's alerts, as Graph's security API returns them."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["lastActivityDateTime", "createdDateTime"],
    "message": ["description", "title"],
    "rule.name": ["title"],
    "host.name": ["evidence.deviceDnsName"],
    "source.ip": ["evidence.ipAddress"],
    "user.name": ["evidence.userAccount.accountName"],
}


def translate(fields: Fields) -> Fields:
    return renamed(fields, _NAMES) | {"event.dataset": "m365_defender.alert", "event.kind": "alert"}


PARSER = Parser(documents={"serviceSource": translate})
