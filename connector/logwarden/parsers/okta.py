"""Okta's System Log."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import BY_PLATFORM, first_of, in_camel_case, under, user_fields
from logwarden.parsers.ecs import renamed

_PLACE = "client.geographicalContext."
_DEBUG = "debugContext.debugData."
_NAMES = {
    "@timestamp": ["published"],
    "event.reason": ["outcome.reason"],
    "source.ip": ["client.ipAddress"],
    "source.as.number": ["securityContext.asNumber", "securityContext.as.number"],
    "source.geo.country_name": [f"{_PLACE}country"],
    "source.geo.location.lat": [f"{_PLACE}geolocation.lat"],
    "source.geo.location.lon": [f"{_PLACE}geolocation.lon"],
    "user_agent.original": ["client.userAgent.rawUserAgent"],
}
_LOGINS = ("user.session.start", "user.authentication.auth", "user.authentication.verify")


def translate(record: Fields) -> Fields:
    # Data warehouses hand the names back in lower case.
    if not (action := str(first_of(record, "eventType", "eventtype") or "")):
        return {}
    is_denied = action.endswith("deny_push")
    failed = is_denied or record.get("outcome.result") in ("FAILURE", "DENY")
    outcome = "failure" if failed else "success"
    found = renamed(record, _NAMES) | user_fields(record.get("actor.alternateId"))
    found |= {"event.dataset": "okta.system", "event.outcome": outcome}
    found["event.action"] = found["logwarden.action"] = action
    if is_denied or action.startswith(_LOGINS):
        found |= {"event.category": "authentication", "logwarden.login": outcome}
    elif action == "system.push.send_factor_verify_push":
        found["logwarden.login"] = "prompted"
    elif record.get("actor.type") == "SystemPrincipal":
        found[BY_PLATFORM] = True
    return found


def translate_shipped(fields: Fields) -> Fields:
    record = in_camel_case("okta.", fields)
    record |= {_DEBUG + name: it for name, it in under(f"{_DEBUG}flattened.", record).items()}
    # Okta sends these as one text, which the shipper has taken apart.
    for part in ("behaviors", "logOnlySecurityData"):
        if parts := under(f"{_DEBUG}{part}.", record):
            record[_DEBUG + part] = " ".join(_spellings(name, it) for name, it in parts.items())
    found = translate(record)
    if "authentication" in str(fields.get("event.category")) and "event.category" in found:
        del found["logwarden.login"]  # the shipper has read the outcome already
    return record | found


def translate_download(fields: Fields) -> Fields:
    """The admin console's CSV, whose columns are in snake_case."""
    record = in_camel_case("", fields)
    return record | translate(record)


def _spellings(name: str, value: object) -> str:
    key = name.rpartition(".")[2]
    return f'{key}={value} "{key}":"{value}"'


PARSER = Parser(
    documents={
        "actor.alternateId": translate,
        "actor.alternate_id": translate_download,
        "okta.event_type": translate_shipped,
    },
    sigma_fields={"legacyEventType": ["okta.legacy_event_type"]},
)
