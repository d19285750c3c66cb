"""Elastic Defend's events, as far as they go beyond ECS. `endpoint` reads the rest."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import as_list, for_sigma, renamed

_DIRECTIONS = {"connection_attempted": "egress", "connection_accepted": "ingress"}
_OBJECTS = ("registry.path", "dll.path", "file.path", "dns.question.name", "destination.ip")


def translate(fields: Fields) -> Fields:
    dataset = str(fields.get("event.dataset") or fields.get("data_stream.dataset"))
    if not dataset.startswith("endpoint.events."):
        return {}
    actions, found = as_list(fields.get("event.action")), {}
    if directions := [_DIRECTIONS[each] for each in actions if each in _DIRECTIONS]:
        found["network.direction"] = directions[0]
    if "log_on" in actions:  # the user is the service that checked the password
        fields |= renamed(fields, {"user.name": ["user.target.name", "user.effective.name"]})
    access = fields.get("process.Ext.api.parameters.desired_access_numeric")
    if fields.get("process.Ext.api.name") == "OpenProcess" and type(access) is int:
        found["logwarden.telemetry"] = "process_access"
        found |= for_sigma({"GrantedAccess": hex(access)})
    if "destination.domain" not in fields:  # a lookup is the only place where it names the peer
        found |= for_sigma({"DestinationHostname": fields.get("dns.question.name")})
    if subject := next((fields[name] for name in _OBJECTS if name in fields), None):
        # Its own message, such as "Endpoint file event", would tell an analyst nothing.
        program = fields.get("process.executable") or fields.get("process.name", "")
        fields["message"] = f"{program}: {', '.join(actions)} {subject}"
    return found


PARSER = Parser(
    documents={"event.category": translate},
    order=2,  # before `endpoint`
    sigma_fields={
        "CallTrace": ["process.thread.Ext.call_stack.symbol_info"],
        "IntegrityLevel": ["process.Ext.token.integrity_level_name"],
        "LogonId": ["process.Ext.authentication_id"],
        "SourceFilename": ["file.Ext.original.path"],
        "TargetImage": ["Target.process.executable"],
    },
)
