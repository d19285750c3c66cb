"""AWS CloudTrail records."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["eventTime"],
    "event.action": ["eventName"],
    "event.provider": ["eventSource"],
    "source.address": ["sourceIPAddress"],
    "user.name": ["userIdentity.userName", "userIdentity.sessionContext.sessionIssuer.userName"],
    "cloud.account.id": ["recipientAccountId", "userIdentity.accountId"],
    "user_agent.original": ["userAgent"],
}


def translate(fields: Fields) -> Fields:
    failed = "errorCode" in fields or "errorMessage" in fields
    failed |= fields.get("responseElements.ConsoleLogin") == "Failure"
    found = renamed(fields, _NAMES) | {
        "event.dataset": "aws.cloudtrail",
        "event.outcome": "failure" if failed else "success",
    }
    if fields.get("eventName") == "ConsoleLogin":
        found["event.category"] = "authentication"
    return found


PARSER = Parser(
    documents={"eventSource": translate},
    sigma_fields={
        "errorCode": ["aws.cloudtrail.error_code"],
        "errorMessage": ["aws.cloudtrail.error_message"],
        "eventName": ["event.action"],
        "eventSource": ["event.provider"],
        "userAgent": ["user_agent.original"],
        "userIdentity.arn": ["aws.cloudtrail.user_identity.arn"],
        "userIdentity.type": ["aws.cloudtrail.user_identity.type"],
    },
)
