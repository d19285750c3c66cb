"""Microsoft 365's unified audit log, which also holds Entra ID's changes and logins."""

import re
from collections.abc import Iterator

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import BY_PLATFORM, under, user_fields
from logwarden.parsers.azure import by_error_code
from logwarden.parsers.ecs import renamed

_SHIPPED = "o365.audit."
_NAMES = {
    "@timestamp": ["CreationTime"],
    "event.action": ["Operation"],
    "event.provider": ["Workload"],
    "source.ip": ["ClientIP", "ClientIPAddress", "ActorIpAddress"],
}
_DETAILS = {
    "event.reason": ["LogonError"],
    "user_agent.original": ["UserAgent", "ExtendedProperties.UserAgent"],
}
_IN_UTC_UNSAID = re.compile(r"[\d-]{10}T[\d:.]+")
_LOGINS = ("UserLoggedIn", "UserLoginFailed")
_FAILED = ("failed", "failure", "false")
_MICROSOFT_ITSELF = ("3", "4")
_RECIPIENTS = [
    f"Parameters.{name}"
    for name in (
        *("ForwardingSmtpAddress", "ForwardingAddress", "ForwardTo", "ForwardAsAttachmentTo"),
        *("RedirectTo", "RedirectMessageTo", "BlindCopyTo", "JournalEmailAddress"),
    )
]
_ALERT = "40"
# The shipper gives these operations names of its own.
_RENAMED = {
    "added-user-account": "Add user",
    "deleted-user-account": "Delete user",
    "modified-user-account": "Update user",
}


def translate(fields: Fields) -> Fields:
    if "Operation" not in fields:
        return {}
    operation, error = fields["Operation"], fields.get("LogonError", "None")
    failed = str(fields.get("ResultStatus")).lower() in _FAILED
    failed |= operation == "UserLoginFailed" or error != "None"
    found = renamed(fields, _NAMES) | user_fields(fields.get("UserId"))
    found |= {"event.dataset": "o365.audit", "event.outcome": "failure" if failed else "success"}
    if _IN_UTC_UNSAID.fullmatch(str(found.get("@timestamp"))):
        found["@timestamp"] += "Z"
    if operation in _LOGINS:
        found["event.category"] = "authentication"
    if str(fields.get("RecordType")) == _ALERT:
        return found | {"event.kind": "alert"} | renamed(fields, {"rule.name": ["Name"]})
    return found | _in_common(fields, operation)


def translate_shipped(fields: Fields) -> Fields:
    if "alert" in str(fields.get("event.kind")):
        return {}
    action = str(fields.get("event.action", ""))
    return _in_common(under(_SHIPPED, fields), _RENAMED.get(action, action))


def _in_common(record: Fields, operation: object) -> Fields:
    found = renamed(record, _DETAILS) | {"logwarden.action": str(operation).rstrip(". ")}
    if _names_only_colleagues(record):
        found["logwarden.stays_inside"] = True
    if operation == "UserLoginFailed":
        found |= by_error_code(record.get("ErrorNumber"))
    if str(record.get("UserType")) in _MICROSOFT_ITSELF and operation not in _LOGINS:
        found[BY_PLATFORM] = True
    return found


def _names_only_colleagues(record: Fields) -> bool:
    """Whether each address that mail is sent on to is in the domain of the user who set that up."""
    own = str(record.get("UserId")).partition("@")[2].lower()
    lists = (str(record[name]).lower() for name in _RECIPIENTS if name in record)
    recipients = [each.strip() for text in lists for each in re.split("[;,]", text)]
    return bool(own and recipients) and all(each.endswith(f"@{own}") for each in recipients)


def _log_sources(origin: Origin) -> Iterator[str]:
    if origin.dataset == "o365.audit":
        yield "product:m365"
        yield from ("service:exchange", "service:threat_detection", "service:threat_management")


PARSER = Parser(
    documents={
        "Workload": translate,
        "AuditData": lambda fields: {"event.original": fields["AuditData"]},  # an exported search
        f"{_SHIPPED}RecordType": translate_shipped,
    },
    log_sources=_log_sources,
    sigma_prefixes=[_SHIPPED],
    sigma_fields={
        "Operation": ["event.action"],
        "Payload": ["message"],
        "RequestType": [
            "ExtendedProperties.RequestType",
            f"{_SHIPPED}ExtendedProperties.RequestType",
        ],
        "Workload": ["event.provider"],
        "eventName": ["rule.name"],
        "status": ["event.outcome"],
    },
)
