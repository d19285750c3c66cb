"""Entra ID's sign-in and audit logs and Azure's activity log, as exported or read from Graph."""

import re
from functools import partial

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import BY_PLATFORM, first_of, in_camel_case, under, user_fields
from logwarden.parsers.ecs import renamed

_CLAIMS = "identity.claims.http://schemas.xmlsoap.org/ws/2005/05/identity/claims/"
_USERS = (
    *("properties.userPrincipalName", "properties.initiatedBy.user.userPrincipalName", "caller"),
    *(f"{_CLAIMS}{claim}" for claim in ("upn", "name")),
    *(f"{_CLAIMS.replace('s.xmlsoap.', 's_xmlsoap_')}{claim}" for claim in ("upn", "name")),
    *("properties.servicePrincipalName", "properties.initiatedBy.app.displayName"),
    "identity.claims.appid",
)
_NAMES = {
    "@timestamp": [
        *("properties.createdDateTime", "properties.activityDateTime", "time", "eventTimestamp")
    ],
    "event.action": ["operationName", "operationName.value", "properties.activityDisplayName"],
    "event.reason": ["resultDescription", "properties.status.failureReason"],
    "logwarden.object": ["properties.requestUri", "resourceId"],
    "source.ip": [
        *("properties.ipAddress", "properties.initiatedBy.user.ipAddress"),
        *("callerIpAddress", "httpRequest.clientIpAddress"),
    ],
    "source.as.number": ["properties.autonomousSystemNumber"],
    "source.geo.country_iso_code": ["properties.location.countryOrRegion"],
    "source.geo.location.lat": ["properties.location.geoCoordinates.latitude"],
    "source.geo.location.lon": ["properties.location.geoCoordinates.longitude"],
    "user_agent.original": ["properties.userAgent"],
}
_COLUMNS = {
    "time": ["Date (UTC)"],
    "resultDescription": ["Failure reason"],
    "properties.ipAddress": ["IP address"],
    "properties.autonomousSystemNumber": ["Autonomous system  number", "Autonomous system number"],
    "properties.status.errorCode": ["Sign-in error code"],
    "properties.userAgent": ["User agent"],
    "properties.userPrincipalName": ["Username"],
}
_ENTRA_ITSELF = ("Managed Service Identity", "Device Registration Service")
_TARGETS = "properties.targetResources"
_RESULTS = ("properties.result", "resultType", "status.value")
_CHANGED = re.compile(r"properties\.targetResources\.modifiedProperties\.(\w+)\.(new|old)Value")


# Sign-ins that Entra ID lists as failed, although no password was wrong.
_NO_WRONG_PASSWORD = {
    code: result
    for result, codes in {
        "interrupted": "50055 50072 50074 50076 50079 50097 50125 50140 50144 50158 50199 53000 "
        "53001 53003 65001",
        "no guess": "16000 50058 50078 50089 50132 50133 50173 70008 70043 70044 700082 700084",
    }.items()
    for code in codes.split()
}


def by_error_code(code: object) -> Fields:
    result = _NO_WRONG_PASSWORD.get(str(code))
    return {"logwarden.login": result} if result else {}


def translate(record: Fields) -> Fields:
    code = first_of(record, "properties.status.errorCode")
    found = renamed(record, _NAMES) | user_fields(first_of(record, *_USERS))
    if "signin" in str(record.get("category")).lower() or code is not None:
        code = record.get("resultType", "0") if code is None else code
        dataset, failed = "signinlogs", str(code) != "0"
        found |= {"event.category": "authentication", "resultType": code} | by_error_code(code)
        found.setdefault("event.action", "Sign-in activity")
    elif "event.action" in found:
        is_entras = record.get("category") == "AuditLogs" or "properties.loggedByService" in record
        dataset = "auditlogs" if is_entras else "activitylogs"
        failed = str(first_of(record, *_RESULTS)).lower().startswith("fail")
    else:
        return {}
    # Microsoft 365 logs the same changes under these names, so one rule serves both.
    for name, value in record.items():
        if changed := _CHANGED.fullmatch(name):
            found[f"ModifiedProperties.{changed[1]}.{changed[2].title()}Value"] = value
    if found.get("user.name") in _ENTRA_ITSELF:
        found[BY_PLATFORM] = True
    outcome = "failure" if failed else "success"
    return found | {
        "event.dataset": f"azure.{dataset}",
        "event.outcome": outcome,
        "logwarden.action": str(found["event.action"]).rstrip(". "),
        "ResourceProviderValue": str(found["event.action"]).partition("/")[0],
        "Status": outcome,
    }


def translate_exported(fields: Fields) -> Fields:
    if str(fields.get("category")).startswith("kube-audit") and "properties.log" in fields:
        return {"event.original": fields["properties.log"]}  # AKS wraps Kubernetes' own record
    return translate(fields) if "resourceId" in fields or "tenantId" in fields else {}


def translate_graph(fields: Fields) -> Fields:
    """Graph returns what an export holds under `properties`."""
    record = {f"properties.{name}": value for name, value in fields.items()}
    return record | translate(record)


def translate_download(fields: Fields) -> Fields:
    """The portal's CSV of sign-ins."""
    record = renamed(fields, _COLUMNS)
    record.setdefault("properties.status.errorCode", 0 if fields.get("Status") == "Success" else 1)
    record["properties.location.countryOrRegion"] = str(fields.get("Location", ""))[-2:]
    return translate({name: value for name, value in record.items() if value != ""})


def translate_shipped(prefix: str, fields: Fields) -> Fields:
    record = in_camel_case(prefix, fields) | renamed(fields, {"resourceId": ["azure.resource.id"]})
    record |= under(prefix, {name: it for name, it in fields.items() if ".claims." in name})
    for name, label in fields.items():
        if ".modified_properties." in name and name.endswith(".display_name"):
            changed = "properties.targetResources.modifiedProperties." + re.sub(
                r"\W", "_", str(label)
            )
            values = {f"{changed}.{age}Value": [f"{age}_value"] for age in ("new", "old")}
            record |= renamed(fields, values, name.removesuffix("display_name"))
    return record | translate(record)


_MODIFIED = [f"{_TARGETS}.modifiedProperties.{part}" for part in ("displayName", "newValue")]
_ACTIVITY = ["properties.activityDisplayName", "operationName"]

PARSER = Parser(
    documents={
        "operationName": translate_exported,
        "operationName.value": translate_exported,
        "activityDisplayName": translate_graph,
        "status.errorCode": translate_graph,
        "Date (UTC)": lambda fields: translate_download(fields) if "Username" in fields else {},
        **{
            f"azure.{log}.operation_name": partial(translate_shipped, f"azure.{log}.")
            for log in ("activitylogs", "auditlogs", "signinlogs")
        },
    },
    # SigmaHQ's rules take their names from exports, from Log Analytics and from the portal.
    sigma_fields={
        "ActivityDetails": ["operationName"],
        "ActivityDisplayName": _ACTIVITY,
        "ActivityType": _ACTIVITY,
        "AuthenticationRequirement": ["properties.authenticationRequirement"],
        "Category": ["properties.category"],
        "CategoryValue": ["eventCategory", "category"],
        "ClientApp": ["properties.clientAppUsed"],
        "ConsentContext.IsAdminConsent": [
            "ModifiedProperties.ConsentContext_IsAdminConsent.NewValue"
        ],
        "DeviceDetail.deviceId": ["properties.deviceDetail.deviceId"],
        "DeviceDetail.isCompliant": ["properties.deviceDetail.isCompliant"],
        "DeviceDetail.trusttype": ["properties.deviceDetail.trustType"],
        "Initiatedby": ["properties.initiatedBy.user.userPrincipalName"],
        "LoggedByService": ["properties.loggedByService"],
        "NetworkLocationDetails": ["properties.networkLocationDetails.networkType"],
        "OperationName": _ACTIVITY,
        "OperationNameValue": ["operationName"],
        "ResourceDisplayName": ["properties.resourceDisplayName"],
        "ResourceId": ["resourceId"],
        "ResultDescription": ["resultDescription"],
        "ResultType": ["resultType"],
        "Resultdescription": ["resultDescription"],
        "RiskState": ["properties.riskState"],
        "Target": [f"{_TARGETS}.userPrincipalName", f"{_TARGETS}.displayName"],
        "TargetResources": [f"{_TARGETS}.displayName", *_MODIFIED],
        "TargetResources.ModifiedProperties.DisplayName": _MODIFIED[:1],
        "TargetResources.ModifiedProperties.NewValue": _MODIFIED[1:],
        "TargetResources.modifiedProperties": _MODIFIED,
        "TargetResources.modifiedProperties.newValue": _MODIFIED[1:],
        "Username": ["properties.userPrincipalName"],
        "activityType": _ACTIVITY,
        "additionalDetails.additionalInfo": ["properties.additionalDetails.value"],
        "category": ["properties.category"],
        "conditionalAccessStatus": ["properties.conditionalAccessStatus"],
        "failure_status_reason": ["properties.resultReason"],
        "properties.message": _ACTIVITY,
        "properties.result": ["Status"],
        "properties.targetResources": [f"{_TARGETS}.displayName", *_MODIFIED],
        "riskEventType": ["properties.riskEventType", "properties.riskEventTypes"],
        "targetResources.type": [f"{_TARGETS}.type"],
    },
)
