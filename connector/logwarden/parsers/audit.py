"""Audit records of cloud and identity services, and what those products' parsers share."""

import re

from logwarden.core.memo import Memo
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

BY_PLATFORM = "logwarden.by_platform"
"""Set on what the service did by itself, for no user."""

# An event with one of these happened on a machine or on the wire, and not in a service.
_OF_A_MACHINE = frozenset(
    {
        *("process.name", "process.pid", "process.executable", "winlog.channel", "host.os.type"),
        *("destination.port", "network.transport", "observer.type", "rule.name"),
    }
)
_SERVICE_CATEGORIES = re.compile("iam|configuration|api")
_AUDIT_DATASET = re.compile(
    r"aws\.cloudtrail|okta\.system|azure\.(?:activity|signin)logs|google_workspace\.(?!alert)"
    r"|\w+\.\w*audit(?!d)"
)
# Routine administration: an action that has one of these verbs and objects, or one of these names.
_VERBS = "add|create|new-|put|attach|assign|grant|set-|update|write|generate|reset|invite"
_OBJECTS = (
    r"^(?:add|create).?user$|user\.lifecycle\.create|invite.?(?:member|external)|user.?to.?group"
    r"|add_(?:member|outside_collab)|role|privilege|(?:user|group|bucket|key|access).?policy|owner"
    r"|permission|access.?key|api.?(?:token|key)|access_token|login.?profile|credential|public.?key"
    r"|certificates and secrets|deploy.?key|reset.(?:user.)?password|scratch_codes|oauth|hook\."
    r"|service.?principal$|^add application|runner|transport.?rule|connector|compliance.?search"
    r"|named.?location|^zone\.|security.?(?:group.?ingress|rules)|trail$"
)
_NAMED = (
    r"pods/(?:exec|ephemeral)|^send(?:command|sshpublickey)|^startsession|/runcommand"
    r"|foundationmodelentitlement|^updatefunctioncode|^searchexported|^change_password$"
)
# Sharing a file, signing in to an application and assuming a role are everyone's daily work.
_DAILY_WORK = (
    r"^(?:get|list|describe|assume|watch)(?! pods/exec)|folder.?permission|grant to user"
    r"|permission.?grant|^add service principal$"
)
_DAILY_SERVICES = ("SharePoint", "OneDrive", "MicrosoftTeams", "drive", "calendar", "token")
_ADMINISTRATION = re.compile(
    rf"(?i)(?!.*(?:{_DAILY_WORK}|oauth2\.(?:as\.)?(?:token|authorize)))"
    rf"(?:(?=.*(?:{_VERBS})).*(?:{_OBJECTS})|.*(?:{_NAMED}))"
)
_is_administration = Memo(lambda action: bool(_ADMINISTRATION.match(action)), budget=1_000_000)

_AFTER_UNDERSCORE = re.compile(r"_([a-z])")
_POSITIONS = re.compile(r"\.\d+(?=\.|$)")
_in_camel_case = Memo(
    lambda name: _AFTER_UNDERSCORE.sub(lambda it: it[1].upper(), _POSITIONS.sub("", name)),
    budget=1_000_000,
)


def mark_audit_record(fields: Fields) -> None:
    """Sets `logwarden.action`, also for a product that has no parser, and `logwarden.change`."""
    if "logwarden.action" not in fields:
        if "event.action" not in fields or not _is_a_services_record(fields):
            return
        fields["logwarden.action"] = fields["event.action"]
    has_failed = fields.get("event.outcome") == "failure"
    if not (has_failed or BY_PLATFORM in fields or "logwarden.login" in fields):
        administers = fields.get("event.provider") not in _DAILY_SERVICES
        administers &= _is_administration[str(fields["logwarden.action"])[:200]]
        fields["logwarden.change"] = "administration" if administers else "other"


def _is_a_services_record(fields: Fields) -> bool:
    if "alert" in str(fields.get("event.kind")):
        return False
    return bool(
        _AUDIT_DATASET.match(fields.get("event.dataset", ""))
        or (
            _OF_A_MACHINE.isdisjoint(fields)
            and _SERVICE_CATEGORIES.search(str(fields.get("event.category")))
        )
    )


def under(prefix: str, fields: Fields) -> Fields:
    """The fields whose names start with the prefix, without it."""
    return {name[len(prefix) :]: it for name, it in fields.items() if name.startswith(prefix)}


def in_camel_case(prefix: str, fields: Fields) -> Fields:
    """The vendor's record again, from a shipper that moved it and wrote its names in snake_case."""
    record: Fields = {}
    for name, value in under(prefix, fields).items():
        if (own := _in_camel_case[name]) in record:  # a list's items, which the shipper numbered
            earlier = record[own]
            value = [*(earlier if type(earlier) is list else [earlier]), value]
        record[own] = value
    return record


def user_fields(login: object) -> Fields:
    """As Elastic's shippers do, an address is split into the user's name and domain."""
    name, _, domain = str(login or "").partition("@")
    if name and domain:
        return {"user.name": name, "user.domain": domain, "user.email": login}
    return {"user.name": str(login)} if login else {}


def first_of(fields: Fields, *names: str) -> object:
    return next((fields[name] for name in names if name in fields), None)


PARSER = Parser(categories={"logwarden.action": "cloud_audit", "logwarden.change": "cloud_change"})
