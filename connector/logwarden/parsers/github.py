"""GitHub's audit log."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["created_at"],
    "event.action": ["action"],
    "logwarden.action": ["action"],
    "source.ip": ["actor_ip"],
    "source.geo.country_iso_code": ["actor_location.country_code"],
    "user.name": ["actor"],
    "user.target.name": ["user"],
    "user_agent.original": ["user_agent"],
}
_LOGINS = {"user.login": "success", "user.failed_login": "failure"}


def translate(fields: Fields) -> Fields:
    """Other products have an actor and an action too, but GitHub's are like `repo.create`."""
    action = str(fields.get("action"))
    if "." not in action or fields.keys().isdisjoint(("org", "repo", "business", "_document_id")):
        return {}
    found = renamed(fields, _NAMES) | {"event.dataset": "github.audit"}
    if action in _LOGINS:
        found |= {"event.category": "authentication", "event.outcome": _LOGINS[action]}
    return found


PARSER = Parser(
    documents={
        "actor": translate,
        "github.actor_ip": lambda fields: {"source.ip": fields["github.actor_ip"]},
    },
    sigma_prefixes=["github."],
    sigma_fields={"action": ["event.action"]},
)
