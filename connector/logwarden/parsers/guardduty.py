"""Amazon GuardDuty's findings, as its API, S3 export and EventBridge give them."""

from functools import partial

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

_REMOTE = "service.action.{}.remoteIpDetails.ipAddressV4"
_CALLS = ("awsApiCallAction", "kubernetesApiCallAction", "rdsLoginAttemptAction")
_CONNECTION = "service.action.networkConnectionAction."
_NAMES = {
    "@timestamp": ["service.eventLastSeen", "updatedAt"],
    "message": ["title", "description"],
    "rule.name": ["type"],
    "event.severity": ["severity"],
    "cloud.account.id": ["accountId"],
    "host.id": ["resource.instanceDetails.instanceId"],
    "host.name": ["resource.instanceDetails.instanceId"],
    "user.name": ["resource.accessKeyDetails.userName"],
    "source.ip": [_REMOTE.format(action) for action in (*_CALLS, "networkConnectionAction")],
}
_OUTBOUND = {
    "source.ip": [
        f"{_CONNECTION}localIpDetails.ipAddressV4",
        "resource.instanceDetails.networkInterfaces.privateIpAddress",
    ],
    "destination.ip": [f"{_CONNECTION}remoteIpDetails.ipAddressV4"],
    "destination.port": [f"{_CONNECTION}remotePortDetails.port"],
}


def translate(prefix: str, fields: Fields) -> Fields:
    if fields[f"{prefix}service.serviceName"] != "guardduty":
        return {}
    is_outbound = fields.get(f"{prefix}{_CONNECTION}connectionDirection") == "OUTBOUND"
    found = renamed(fields, _NAMES | _OUTBOUND if is_outbound else _NAMES, prefix)
    return found | {"event.dataset": "aws.guardduty", "event.kind": "alert"}


PARSER = Parser(
    documents={f"{it}service.serviceName": partial(translate, it) for it in ("", "detail.")}
)
