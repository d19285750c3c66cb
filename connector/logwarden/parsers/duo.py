"""Duo's authentication and administrator logs."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import user_fields
from logwarden.parsers.ecs import renamed

_TIME = {"@timestamp": ["isotimestamp", "timestamp"]}
_NAMES = _TIME | {
    "event.action": ["factor"],
    "event.reason": ["reason"],
    "source.ip": ["access_device.ip"],
}


def translate_login(fields: Fields) -> Fields:
    outcome = "success" if str(fields.get("result")).lower() == "success" else "failure"
    found = {"event.dataset": "duo.auth", "event.category": "authentication"}
    return renamed(fields, _NAMES) | found | {"event.outcome": outcome}


def translate_change(fields: Fields) -> Fields:
    if not fields.keys() >= {"action", "username"}:
        return {}
    names = _TIME | {"event.action": ["action"], "logwarden.action": ["action"]}
    return renamed(fields, names) | user_fields(fields["username"]) | {"event.dataset": "duo.admin"}


PARSER = Parser(documents={"access_device.ip": translate_login, "isotimestamp": translate_change})
