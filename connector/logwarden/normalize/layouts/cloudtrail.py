"""AWS CloudTrail records."""

from logwarden.normalize.layouts.renaming import renamed
from logwarden.records import Fields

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
