"""AWS VPC flow logs: the default layout as a line, and any layout whose columns are named."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import CONNECTION, DENIED, typed
from logwarden.parsers.ecs import renamed

# 2 111122223333 eni-0a1b2c3d 203.0.113.9 10.0.0.5 40100 22 6 1 60 1709535592 1709535652 REJECT OK
_OPENING = r"^[2-9] \w+ eni-\w+ (\S+ ){9}(ACCEPT|REJECT) "
_COLUMNS = (
    *("version", "account-id", "interface-id", "srcaddr", "dstaddr", "srcport", "dstport"),
    *("protocol", "packets", "bytes", "start", "end", "action"),
)
_NAMES = {
    "@timestamp": ["start"],
    "cloud.account.id": ["account-id", "account_id"],
    "source.address": ["srcaddr"],
    "source.port": ["srcport"],
    "source.bytes": ["bytes"],
    "destination.address": ["dstaddr"],
    "destination.port": ["dstport"],
    "network.transport": ["protocol"],
}


def translate(fields: Fields) -> Fields:
    activity = DENIED if fields.get("action") == "REJECT" else CONNECTION
    return activity | typed(renamed(fields, _NAMES)) | {"event.dataset": "aws.vpcflow"}


def parse(message: str) -> Fields:
    return translate(dict(zip(_COLUMNS, message.split(), strict=False)))


PARSER = Parser(programs={_OPENING: parse}, documents={"srcaddr": translate})
