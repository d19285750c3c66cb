"""AWS CloudTrail records."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import BY_PLATFORM, in_camel_case, under, user_fields
from logwarden.parsers.ecs import renamed
from logwarden.parsers.marking import account_of

_SHIPPED = "aws.cloudtrail."
_NAMES = {
    "@timestamp": ["eventTime"],
    "event.action": ["eventName"],
    "event.provider": ["eventSource"],
    "event.reason": ["errorCode", "errorMessage"],
    "source.address": ["sourceIPAddress"],
    "user.name": ["userIdentity.userName", "userIdentity.sessionContext.sessionIssuer.userName"],
    "cloud.account.id": ["recipientAccountId", "userIdentity.accountId"],
    "user_agent.original": ["userAgent"],
}
_PARTS = {
    "requestParameters": "request_parameters",
    "responseElements": "response_elements",
    "additionalEventData": "additional_eventdata",
}
_OBJECT = {
    "logwarden.object": [
        f"requestParameters.{name}"
        for name in (
            *("secretId", "secretIdList", "name", "names"),
            *("instanceId", "instanceIds", "target"),
        )
    ]
}
_RESULTS = ("responseElements", "serviceEventDetails")
_LOGINS = ("ConsoleLogin", "UserAuthentication", "CredentialVerification")


def translate(fields: Fields) -> Fields:
    if "eventName" not in fields:
        return {}
    results = (fields.get(f"{part}.{fields['eventName']}") for part in _RESULTS)
    failed = "errorCode" in fields or "errorMessage" in fields or "Failure" in results
    found = renamed(fields, _NAMES) | {
        "event.dataset": "aws.cloudtrail",
        "event.outcome": "failure" if failed else "success",
    }
    if fields["eventName"] in _LOGINS:
        found["event.category"] = "authentication"
    # Some rules search these as one text, which is how the shipper stores them.
    for part in ("requestParameters", "responseElements"):
        if pairs := [f"{name}={it}" for name, it in under(f"{part}.", fields).items()]:
            found[part] = ", ".join(pairs)
    return _in_common(fields) | found


def translate_wrapped(fields: Fields) -> Fields:
    """As EventBridge delivers it."""
    record = under("detail.", fields)
    return record | translate(record)


def translate_shipped(fields: Fields) -> Fields:
    record = {
        name: value
        for name, value in in_camel_case(_SHIPPED, fields).items()
        if not name.startswith("flattened.")
    }
    for part, shipped in _PARTS.items():
        inner = under(f"{_SHIPPED}flattened.{shipped}.", fields)
        record |= {f"{part}.{name}": value for name, value in inner.items()}
    return record | _in_common(record) | renamed(record, {"event.reason": _NAMES["event.reason"]})


def _in_common(record: Fields) -> Fields:
    kind, arn = record.get("userIdentity.type"), str(record.get("userIdentity.arn", ""))
    caller, session = str(record.get("userIdentity.invokedBy", "")), arn.rpartition("/")[2]
    found: Fields = user_fields("root" if kind == "Root" else session)
    found |= renamed(record, _OBJECT)
    if kind == "AssumedRole" and "@" in session:  # a person who signed in through single sign-on
        found["logwarden.account"] = account_of(session)
    if kind == "AWSService" or (caller and "/AWSServiceRoleFor" in arn):
        found[BY_PLATFORM] = True
    return found


PARSER = Parser(
    documents={
        "eventSource": translate,
        "CloudTrailEvent": lambda fields: {"event.original": fields["CloudTrailEvent"]},
        "detail.eventSource": lambda fields: (
            (record := under("detail.", fields)) | translate(record)
        ),
        f"{_SHIPPED}user_identity.type": translate_shipped,
    },
    sigma_fields={
        "errorCode": [f"{_SHIPPED}error_code"],
        "eventName": ["event.action"],
        "eventSource": ["event.provider"],
        "sourceIPAddress": ["source.address", "source.ip"],
        "userAgent": ["user_agent.original"],
    },
)
