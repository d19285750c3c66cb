"""What endpoint agents record in ECS, under the names and values that Sigma takes from Sysmon.

This goes by `event.category` and `event.type`, so it holds for any agent that follows ECS.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import as_list, for_sigma

# By ECS category and type, where "" is any type. The first that fits is taken.
_TELEMETRY = {
    ("driver", ""): "driver_load",
    ("library", ""): "image_load",
    ("registry", "change"): "registry_event registry_set",
    ("registry", "creation"): "registry_event registry_add",
    ("registry", "deletion"): "registry_event registry_delete",
    ("file", "creation"): "file_event",
    ("file", "change"): "file_event file_change file_rename",
    ("file", "deletion"): "file_delete",
    ("file", "access"): "file_access",
}
_FILE_MONITORS = ("file_integrity", "fim.")
_OUTBOUND = {
    **dict.fromkeys(("egress", "outbound", "outgoing"), "true"),
    **dict.fromkeys(("ingress", "inbound", "incoming"), "false"),
}
_IS_IPV6 = {"ipv4": "false", "ipv6": "true"}
_REGISTRY_EVENTS = {"change": "SetValue", "creation": "CreateKey", "deletion": "DeleteKey"}
_SIGNATURES = {"trusted": "Valid", "errorExpired": "Expired", "noSignature": "Unavailable"}
_HASHES = {"SHA1": "hash.sha1", "MD5": "hash.md5", "SHA256": "hash.sha256", "IMPHASH": "pe.imphash"}
_PATHS = {
    "Image": ("process.executable", "process.name"),
    "ParentImage": ("process.parent.executable", "process.parent.name"),
    "TargetFilename": ("file.path", "file.name"),
}
_DEVICE = re.compile(r"\\Device\\HarddiskVolume\d++")
_KEY_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), spelling)
    for pattern, spelling in {
        r"^(?:HKEY_LOCAL_MACHINE|\\REGISTRY\\MACHINE)(?=\\)": "HKLM",
        r"^(?:HKEY_USERS|\\REGISTRY\\USER)(?=\\)": "HKU",
        r"^HKLM\\SYSTEM\\ControlSet\d{3}(?=\\)": r"HKLM\\System\\CurrentControlSet",
    }.items()
]


def translate(fields: Fields) -> Fields:
    source = str(fields.get("event.dataset") or fields.get("event.module"))
    has_process = "process.executable" in fields or "process.entity_id" in fields
    if not (has_process or source.startswith(_FILE_MONITORS)):
        return {}
    categories, types = as_list(fields["event.category"]), as_list(fields.get("event.type"))
    values = _of_network(fields) if "network" in categories else {}
    values |= _of_registry(fields, types) if "registry" in categories else {}
    if "malware" in categories:
        values["Signature"] = fields.get("rule.name") or fields.get("message")
    values |= _of_binary(fields, categories)
    if "user.domain" in fields and "user.name" in fields:
        values["User"] = f"{fields['user.domain']}\\{fields['user.name']}"
    if "winlog.channel" in fields:  # its channel and code say more exactly what it is
        return for_sigma(values)
    found = for_sigma(values | dict(_paths(fields)))
    if telemetry := _telemetry(fields, categories, types):
        found["logwarden.telemetry"] = telemetry
    return found


def _telemetry(fields: Fields, categories: list[str], types: list[str]) -> str:
    if "malware" in categories:
        return "antivirus"
    if "network" in categories:
        kinds = {"dns.question.name": "dns_query", "destination.ip": "network_connection"}
        return " ".join(kind for name, kind in kinds.items() if name in fields)
    fitting = (
        telemetry
        for (category, type), telemetry in _TELEMETRY.items()
        if category in categories and type in ("", *types)
    )
    return next(fitting, "")


def _of_network(fields: Fields) -> Fields:
    return {
        "Initiated": _OUTBOUND.get(str(fields.get("network.direction"))),
        **dict.fromkeys(
            ("SourceIsIpv6", "DestinationIsIpv6"), _IS_IPV6.get(str(fields.get("network.type")))
        ),
    }


def _of_registry(fields: Fields, types: list[str]) -> Fields:
    parts = (fields.get(f"registry.{part}") for part in ("hive", "key", "value"))
    path = str(fields.get("registry.path") or "\\".join(map(str, filter(None, parts))))
    for pattern, spelling in _KEY_SPELLINGS:
        path = pattern.sub(spelling, path)
    event = next((_REGISTRY_EVENTS[each] for each in types if each in _REGISTRY_EVENTS), None)
    if event == "DeleteKey" and "registry.value" in fields:
        event = "DeleteValue"
    if "winlog.event_data.EventType" in fields:
        event = None
    return {"TargetObject": path, "EventType": event, "Details": _registry_details(fields)}


def _registry_details(fields: Fields) -> str | None:
    """Sysmon writes a number as `DWORD (0x00000001)`, where ECS has `1`."""
    kind = str(fields.get("registry.data.type", "")).upper()
    strings = as_list(fields.get("registry.data.strings"))
    with suppress(ValueError, IndexError):
        number = int(strings[0], 16 if strings[0].lower().startswith("0x") else 10)
        if "DWORD" in kind:
            return f"DWORD (0x{number:08x})"
        if "QWORD" in kind:
            return f"QWORD (0x{number >> 32:08x}-0x{number & 0xFFFFFFFF:08x})"
    if "BINARY" in kind:
        return "Binary Data"
    return "(Empty)" if kind.endswith(("SZ", "STRING")) and not strings else None


def _paths(fields: Fields) -> Iterator[tuple[str, str]]:
    """Rules expect a path that starts with a drive, where some agents give a device or a name."""
    separator = "\\" if fields.get("host.os.type") == "windows" else "/"
    for sigma_name, (path, name) in _PATHS.items():
        if path not in fields and name in fields:
            yield sigma_name, f"{separator}{fields[name]}"
        elif device := _DEVICE.match(str(fields.get(path))):
            yield sigma_name, f"C:{device.string[device.end() :]}"


def _of_binary(fields: Fields, categories: list[str]) -> Fields:
    """The hashes and signature of what ran, was loaded or was written."""
    is_loaded = not {"library", "driver"}.isdisjoint(categories)
    has_file = is_loaded or "file.path" in fields
    owner = "dll" if "dll.path" in fields else "file" if has_file else "process"
    hashes = ((name, fields.get(f"{owner}.{field}")) for name, field in _HASHES.items())
    joined = ",".join(f"{name}={value}" for name, value in hashes if value)
    values: Fields = {"Hashes": joined, "Hash": joined if has_file else None}
    if is_loaded and "winlog.channel" not in fields:
        status = str(fields.get(f"{owner}.code_signature.status", ""))
        values["Signed"] = fields.get(f"{owner}.code_signature.exists")
        values["SignatureStatus"] = _SIGNATURES.get(status, status)
    return values


def _log_sources(origin: Origin) -> Iterator[str]:
    return (f"category:{name}" for name in origin.telemetry.split())


PARSER = Parser(
    documents={"event.category": translate},
    order=3,  # after the products, which may give a document its category
    log_sources=_log_sources,
    sigma_sources=[
        f"category:{name}"
        for names in (*_TELEMETRY.values(), "antivirus dns_query network_connection")
        for name in names.split()
    ],
    sigma_fields={
        "Company": ["dll.pe.company"],
        "Description": ["dll.pe.description"],
        "Details": ["registry.data.strings"],
        "FileName": ["file.path"],
        "Filename": ["file.path"],
        "FileVersion": ["dll.pe.file_version"],
        "ImageLoaded": ["file.path", "dll.path"],
        "OriginalFileName": ["dll.pe.original_file_name"],
        "ParentProcessId": ["process.parent.pid"],
        "ProcessId": ["process.pid"],
        "Product": ["dll.pe.product"],
        "QueryResults": ["dns.answers.data", "dns.resolved_ip"],
        "Signature": ["file.code_signature.subject_name", "dll.code_signature.subject_name"],
        "SourceHostname": ["source.domain"],
        "TargetFilename": ["file.path"],
        "TargetObject": ["registry.path"],
    },
)
