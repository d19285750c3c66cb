"""Google Workspace's activity reports."""

from collections.abc import Iterator

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import first_of, under, user_fields
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["id.time"],
    "event.action": ["events.name", "name"],
    "event.provider": ["id.applicationName"],
    "source.ip": ["ipAddress"],
    "source.as.number": ["networkInfo.ipAsn"],
    "source.geo.country_iso_code": ["networkInfo.regionCode"],
}
_LOGINS = {"login_success": "success", "login_failure": "failure"}
_CHALLENGES = ("login_challenge", "login_verification")


def translate(fields: Fields) -> Fields:
    found = renamed(fields, _NAMES) | user_fields(first_of(fields, "actor.email", "actor.key"))
    parameters = under("events.parameters.", fields) | under("parameters.", fields)
    for name in parameters.keys() - {"name"}:
        fields.pop(f"events.parameters.{name}", None)
        found[f"parameters.{name.lower()}"] = parameters[name]
    fields.pop("events.parameters.name", None)
    found["event.dataset"] = f"google_workspace.{fields['id.applicationName']}"
    action, status = str(found.get("event.action")), found.get("parameters.login_challenge_status")
    if action in _CHALLENGES and status:
        is_passed = "passed" in str(status).lower()
        found |= {"event.category": "authentication"}
        found["event.outcome"] = "success" if is_passed else "failure"
    elif action in _LOGINS:
        found |= {"event.category": "authentication", "event.outcome": _LOGINS[action]}
    if "event.action" in found:
        found["logwarden.action"] = found["event.action"]
    return found | _service(fields["id.applicationName"])


def translate_shipped(fields: Fields) -> Fields:
    application = fields.get("event.provider")
    parameters = under(f"google_workspace.{application}.", fields)
    named = {f"parameters.{name.replace('.', '_')}": it for name, it in parameters.items()}
    return named | _service(application)


def _service(application: object) -> Fields:
    return {"eventService": f"{application}.googleapis.com"}


def _log_sources(origin: Origin) -> Iterator[str]:
    if origin.dataset.startswith("google_workspace."):
        yield from ("product:gcp", f"service:{origin.dataset}")


PARSER = Parser(
    documents={"id.applicationName": translate, "google_workspace.kind": translate_shipped},
    log_sources=_log_sources,
    sigma_fields={
        "new_value": ["parameters.new_value"],
        "protoPayload.Servicename": ["eventService"],
        "protoPayload.metadata.event.eventName": ["event.action"],
        "protoPayload.serviceName": ["eventService"],
        "setting_name": ["parameters.setting_name"],
    },
)
