"""Windows events as Winlogbeat ships them, whether or not an ingest pipeline has run."""

from logwarden.normalize.layouts.renaming import renamed
from logwarden.records import Fields

_DATA = "winlog.event_data."
_NAMES = {"event.code": ["winlog.event_id"], "host.name": ["winlog.computer_name"]}
_DATA_NAMES = {
    "process.command_line": ["CommandLine"],
    "process.executable": ["Image", "NewProcessName", "SourceImage"],
    "process.parent.command_line": ["ParentCommandLine"],
    "process.parent.executable": ["ParentImage", "ParentProcessName"],
    "process.entity_id": ["ProcessGuid", "SourceProcessGUID"],
    "process.parent.entity_id": ["ParentProcessGuid"],
    "source.ip": ["IpAddress", "SourceIp"],
    "source.port": ["IpPort", "SourcePort"],
    "destination.ip": ["DestinationIp"],
    "destination.port": ["DestinationPort"],
    "dns.question.name": ["QueryName"],
    "user.name": ["User", "SourceUser", "SubjectUserName", "TargetUserName"],
}
_LOGONS = {"4624": "success", "4625": "failure", "4771": "failure"}


def translate(fields: Fields) -> Fields:
    found = renamed(fields, _NAMES) | renamed(fields, _DATA_NAMES, _DATA)
    found["host.os.type"] = "windows"
    code = str(found.get("event.code") or fields.get("event.code"))
    if code in _LOGONS and fields.get("winlog.channel") == "Security":
        found |= renamed(fields, {"user.name": ["TargetUserName"]}, _DATA)
        found |= {"event.category": "authentication", "event.outcome": _LOGONS[code]}
    if "user.name" in found:
        found["user.name"] = str(found["user.name"]).rpartition("\\")[2]
    if "user.domain" in fields and "user.name" in fields:  # Sigma's rules expect them joined
        found[f"{_DATA}User"] = f"{fields['user.domain']}\\{fields['user.name']}"
    return found
