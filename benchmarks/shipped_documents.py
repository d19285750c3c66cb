"""Documents of the kinds that the shippers' samples lack, as their vendors describe them.

Sysmon's fields are from Microsoft's schema, and `through_pipeline` follows the ingest pipeline of
Elastic's `windows` integration. The others are the samples with documented values put in.
"""

import re
from collections.abc import Iterator

from logwarden.core.records import Fields

DATA = "winlog.event_data."
SYSMON = "Microsoft-Windows-Sysmon/Operational"

_BINARY = "FileVersion Description Product Company OriginalFileName Hashes"
_SIGNED = "Signed Signature SignatureStatus"
_SYSMON_FIELDS = {
    1: f"""Image {_BINARY} CommandLine CurrentDirectory User LogonId IntegrityLevel ParentImage
        ParentCommandLine ParentUser""",
    2: "Image TargetFilename User",
    4: "State Version",
    6: f"ImageLoaded Hashes {_SIGNED}",
    7: f"Image ImageLoaded {_BINARY} {_SIGNED} User",
    8: "SourceImage TargetImage StartAddress StartModule StartFunction SourceUser TargetUser",
    9: "Image Device User",
    10: "SourceImage TargetImage GrantedAccess CallTrace SourceUser TargetUser",
    11: "Image TargetFilename User",
    12: "EventType Image TargetObject User",
    14: "EventType Image TargetObject NewName User",
    15: "Image TargetFilename Hash Contents User",
    17: "EventType PipeName Image User",
    20: "EventType Operation User Name Type Destination",
    23: "Image TargetFilename Hashes User",
    25: "Image Type User",
    29: "Image TargetFilename Hashes User",
    255: "ID Description",
}
_MOVED = {
    **dict.fromkeys(("Image", "SourceImage", "Destination"), "process.executable"),
    **dict.fromkeys(("TargetFilename", "Device", "ImageLoaded"), "file.path"),
    "CommandLine": "process.command_line",
    "CurrentDirectory": "process.working_directory",
    "DestinationHostname": "destination.domain",
    "DestinationIp": "destination.ip",
    "DestinationPort": "destination.port",
    "ParentCommandLine": "process.parent.command_line",
    "ParentImage": "process.parent.executable",
    "PipeName": "file.name",
    "ProcessGuid": "process.entity_id",
    "Protocol": "network.transport",
    "QueryName": "dns.question.name",
    "SourceHostname": "source.domain",
    "SourceIp": "source.ip",
    "SourcePort": "source.port",
    "TargetObject": "registry.path",
}
_CATEGORIES = {
    **dict.fromkeys((2, 11, 15, 17, 18, 23, 26, 29), "file"),
    **dict.fromkeys((12, 13, 14), "registry"),
    **{3: "network", 22: "network", 6: "driver", 7: "library"},
}


def through_pipeline(raw: Fields) -> Fields:
    """A flat Sysmon event as it is stored: most of its fields are moved, and some are split."""
    code = int(raw["winlog.event_id"])
    data = {name.removeprefix(DATA): value for name, value in raw.items() if name.startswith(DATA)}
    stored = {name: value for name, value in raw.items() if not name.startswith(DATA)}
    stored |= {"event.code": str(code), "event.category": _CATEGORIES.get(code, "process")}
    stored |= {ecs: data.pop(name) for name, ecs in _MOVED.items() if name in data}
    owner = "file" if code in (6, 7, 15, 29) else "process"
    for kind, value in re.findall(r"(\w+)=(\w+)", data.pop("Hashes", "") + data.pop("Hash", "")):
        name = "pe.imphash" if kind == "IMPHASH" else f"hash.{kind.lower()}"
        stored[f"{owner}.{name}"] = value.lower()
    if "OriginalFileName" in data:
        stored[f"{owner}.pe.original_file_name"] = data.pop("OriginalFileName")
    if "User" in data:
        stored["user.domain"], _, stored["user.name"] = data.pop("User").partition("\\")
    if "Initiated" in data:
        stored["network.direction"] = "egress" if data.pop("Initiated") == "true" else "ingress"
    if number := re.fullmatch(r"DWORD \((0x\w+)\)", data.get("Details", "")):
        stored |= {"registry.data.type": "SZ_DWORD", "registry.data.strings": int(number[1], 16)}
        del data["Details"]  # which only newer versions keep
    return stored | {DATA + name: value for name, value in data.items()}


def _sysmon() -> Iterator[Fields]:
    values = {"User": "CORP\\ana", "Hashes": "SHA256=AB,IMPHASH=CD", "Hash": "SHA256=AB,IMPHASH=CD"}
    for code, names in _SYSMON_FIELDS.items():
        about = {
            "winlog.channel": SYSMON,
            "winlog.event_id": code,
            "winlog.provider_name": "Sysmon",
        }
        yield through_pipeline(about | {DATA + it: values.get(it, "x") for it in names.split()})


_SYSTEMS = [{"host.os.type": name} for name in ("windows", "linux", "macos")]
_AUDIT_RULE = {"tags": "watched", "process.args": list("abcdefgh"), "auditd.data.syscall": "execve"}
_AUDIT = [_AUDIT_RULE, {"auditd.message_type": "service_stop", "auditd.data.unit": "firewalld"}]
_CHANGED = "azure.auditlogs.properties.target_resources.0.modified_properties.0"
_POD = "kubernetes.audit.requestObject.spec"

# By a dataset, the values to put in each of its samples.
VARIANTS: dict[str, list[Fields]] = {
    "auditd": _AUDIT,
    "auditd_manager.auditd": _AUDIT,
    "endpoint.events.process": [it | {"process.parent.command_line": "x"} for it in _SYSTEMS],
    "endpoint.events.file": [
        *_SYSTEMS,
        {"event.action": "deletion", "event.type": "deletion"},
        {"event.action": "open", "event.type": "access"},
        {"event.action": "rename", "event.type": "change", "file.Ext.original.path": "x"},
    ],
    "endpoint.events.library": [{"event.category": "driver"}],
    "endpoint.events.network": _SYSTEMS,
    "endpoint.events.registry": [
        {"event.type": kind, "registry.data.type": "REG_SZ", "registry.data.strings": "x"}
        for kind in ("change", "creation", "deletion")
    ],
    "aws.cloudtrail": [
        {
            f"aws.cloudtrail.flattened.{name}": "x"
            for name in (
                *("request_parameters.attribute", "request_parameters.layers"),
                "request_parameters.containerDefinitions.command",
                "response_elements.pendingModifiedValues.masterUserPassword",
                "response_elements.publiclyAccessible",
            )
        }
    ],
    "azure.auditlogs": [
        {
            "azure.auditlogs.properties.result_reason": "x",
            f"{_CHANGED}.display_name": "ConsentContext.IsAdminConsent",
            f"{_CHANGED}.new_value": "False",
        }
    ],
    "kubernetes.audit_logs": [
        {
            "kubernetes.audit.objectRef.subresource": "exec",
            f"{_POD}.containers.securityContext.capabilities.add": "SYS_ADMIN",
            f"{_POD}.volumes.hostPath.path": "/",
        }
    ],
    "o365.audit": [{"o365.audit.Directionality": "Inbound"}],
    "crowdstrike.fdr": [
        it | {"crowdstrike.ContextBaseFileName": "x", "crowdstrike.ParentBaseFileName": "x"}
        for it in _SYSTEMS
    ],
    "m365_defender.event": [{"event.type": "deletion"}],
    "fortinet_fortigate.log": [
        {"fortinet.firewall.action": "Add", "fortinet.firewall.cfgpath": "system.admin"}
    ],
}


def documented(samples: list[Fields]) -> Iterator[Fields]:
    if any(sample.get("winlog.channel") == SYSMON for sample in samples):
        yield from _sysmon()
    for sample in samples:
        dataset = sample.get("event.dataset") or sample.get("event.module", "")
        yield from (sample | variant for variant in VARIANTS.get(dataset, ()))
