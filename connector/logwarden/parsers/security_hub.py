"""AWS Security Hub's findings."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["LastObservedAt", "UpdatedAt", "CreatedAt"],
    "message": ["Description", "Title"],
    "rule.name": ["Title"],
    "cloud.account.id": ["AwsAccountId"],
    "source.ip": ["Action.AwsApiCallAction.RemoteIpDetails.IpAddressV4"],
}


def translate(fields: Fields) -> Fields:
    """A failed check of the configuration is a standing state, and not something that happened."""
    kind = "state" if "Compliance.Status" in fields or "Vulnerabilities.Id" in fields else "alert"
    return renamed(fields, _NAMES) | {"event.dataset": "aws.securityhub", "event.kind": kind}


PARSER = Parser(documents={"ProductArn": translate})
