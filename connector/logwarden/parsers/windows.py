"""Windows events as Winlogbeat ships them, whether or not an ingest pipeline has run."""

from collections.abc import Iterator

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields
from logwarden.parsers import openssh, sql_server
from logwarden.parsers.ecs import for_sigma, renamed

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
    "destination.domain": ["DestinationHostname"],
    "dns.question.name": ["QueryName"],
    "user.name": ["User", "SourceUser", "SubjectUserName", "TargetUserName"],
}
_LOGONS = {"4624": "success", "4625": "failure", "4771": "failure"}
_AUTHENTICATION = ("4625", "4768", "4769", "4770", "4771", "4776")
# A ticket or a password has run out, a clock is wrong, or the client must ask in another way.
_NO_WRONG_PASSWORD = {"0x17", "0x19", "0x20", "0x25", "0xc0000071", "0xc0000133", "0xc0000224"}
_ACCOUNT_CHANGES = frozenset(map(str, [*range(4720, 4768), 4780, 4781, 4794]))
_DIRECTIONS = {"true": "egress", "false": "ingress"}


def translate(fields: Fields) -> Fields:
    found = renamed(fields, _NAMES) | renamed(fields, _DATA_NAMES, _DATA)
    found["host.os.type"] = "windows"
    code = str(found.get("event.code") or fields.get("event.code"))
    channel = str(fields["winlog.channel"]).lower()
    if channel == "security":
        if outcome := _logon_outcome(code, fields):
            fields |= renamed(fields, {"user.name": ["TargetUserName"]}, _DATA)
            fields |= {"event.category": "authentication", "event.outcome": outcome}
        if code in _AUTHENTICATION and _is_no_guess(code, fields):
            found["logwarden.login"] = "no guess"
        elif code in _ACCOUNT_CHANGES:
            found["event.category"] = "iam"
    elif "sysmon" not in channel:
        found |= for_sigma(dict(_without_spaces(fields)))
        fields |= _server_login(channel, code, fields) or {}
    elif code == "3":
        found |= _connection(fields)
    for name in ("source.port", "destination.port"):
        if (port := str(found.get(name))[:5]).isdecimal():
            found[name] = int(port)
    if "user.name" in found:
        found["user.name"] = str(found["user.name"]).rpartition("\\")[2]
    if "user.domain" in fields and "user.name" in fields:  # Sigma's rules expect them joined
        found[f"{_DATA}User"] = f"{fields['user.domain']}\\{fields['user.name']}"
    return found


def _logon_outcome(code: str, fields: Fields) -> str | None:
    """A granted Kerberos ticket (4768) is not counted, because a logon follows it."""
    if code not in ("4768", "4776"):
        return _LOGONS.get(code)
    if (status := fields.get(f"{_DATA}Status")) is None:
        outcome = "failure" if fields.get("event.outcome") == "failure" else "success"
    else:
        outcome = "failure" if str(status).strip("0x") else "success"
    return None if (code, outcome) == ("4768", "success") else outcome


def _is_no_guess(code: str, fields: Fields) -> bool:
    """A ticket for a service needs no password, and a machine's account has none to guess."""
    statuses = {str(fields.get(_DATA + name)).lower() for name in ("Status", "SubStatus")}
    is_a_machine = str(fields.get("user.name")).partition("@")[0].endswith("$")
    return code in ("4769", "4770") or is_a_machine or not statuses.isdisjoint(_NO_WRONG_PASSWORD)


def _server_login(channel: str, code: str, fields: Fields) -> Fields | None:
    """An .evtx file has no messages, only the values that Windows would put into them."""
    if channel == "openssh/operational":
        return openssh.parse(str(fields.get(f"{_DATA}payload")))
    if (channel, code) == ("application", "18456"):
        user, client = (str(fields.get(f"{_DATA}param{number}")).strip() for number in (1, 3))
        return sql_server.parse(f"Login failed for user '{user}'. {client}")
    if (channel, code) == ("application", "33205"):
        # Any statement can be audited, so only the server's own action says that a login failed.
        head, _, statement = str(fields.get(f"{_DATA}param1")).partition("\nstatement:")
        if "action_id:LGIF" in head.split("\n"):
            return sql_server.parse(statement.partition("\n")[0])
    return None


def _connection(fields: Fields) -> Fields:
    found = renamed(fields, {"network.transport": ["Protocol"]}, _DATA)
    if direction := _DIRECTIONS.get(str(fields.get(f"{_DATA}Initiated")).lower()):
        found["network.direction"] = direction
    return found | {"event.category": "network"}


def _without_spaces(fields: Fields) -> Iterator[tuple[str, object]]:
    """Defender's `Threat Name`, which some shippers store as `Threat_Name`, is `ThreatName`."""
    for name, value in fields.items():
        if name.startswith(_DATA) and not (own := name.removeprefix(_DATA)).isalnum():
            yield own.replace(" ", "").replace("_", ""), value
            if " " in own:
                yield own.replace(" ", "_"), value


_CERTIFICATES = "certificateservicesclient-lifecycle-system"
# Sigma's service for each channel, which is named here without "Microsoft-Windows-".
_SERVICES = {
    "application": "application",
    "security": "security",
    "system": "system",
    "dns server": "dns-server",
    "msexchange management": "msexchange-management",
    "openssh/operational": "openssh",
    "windows powershell": "powershell-classic",
    "powershellcore/operational": "powershell",
    "microsoft-iis-configuration/operational": "iis-configuration",
    "microsoft-servicebus-client/admin": "microsoft-servicebus-client",
    "microsoft-servicebus-client/operational": "microsoft-servicebus-client",
    "applocker/exe and dll": "applocker",
    "applocker/msi and script": "applocker",
    "applocker/packaged app-deployment": "applocker",
    "applocker/packaged app-execution": "applocker",
    "appmodel-runtime/admin": "appmodel-runtime",
    "appxdeploymentserver/operational": "appxdeployment-server",
    "appxpackaging/operational": "appxpackaging-om",
    "bits-client/operational": "bits-client",
    "capi2/operational": "capi2",
    f"{_CERTIFICATES}/operational": _CERTIFICATES,
    "codeintegrity/operational": "codeintegrity-operational",
    "diagnosis-scripted/operational": "diagnosis-scripted",
    "dns-client/operational": "dns-client",
    "driverframeworks-usermode/operational": "driver-framework",
    "ldap-client/debug": "ldap",
    "lsa/operational": "lsa-server",
    "ntlm/operational": "ntlm",
    "powershell/operational": "powershell",
    "security-mitigations/kernelmode": "security-mitigations",
    "security-mitigations/usermode": "security-mitigations",
    "shell-core/operational": "shell-core",
    "smbclient/security": "smbclient-security",
    "smbserver/connectivity": "smbserver-connectivity",
    "sysmon/operational": "sysmon",
    "taskscheduler/operational": "taskscheduler",
    "terminalservices-localsessionmanager/operational": "terminalservices-localsessionmanager",
    "windows defender/operational": "windefend",
    "windows firewall with advanced security/firewall": "firewall-as",
    "wmi-activity/operational": "wmi",
}
# Sigma's categories for a service's event codes. `ps_code` is logwarden's own.
_CATEGORIES = {
    "security": {4688: ["process_creation"]},
    "powershell": {4103: ["ps_module", "ps_code"], 4104: ["ps_script", "ps_code"]},
    "powershell-classic": {
        400: ["ps_classic_start"],
        600: ["ps_classic_provider_start"],
        800: ["ps_classic_script", "ps_code"],
    },
    "sysmon": {
        1: ["process_creation"],
        2: ["file_change"],
        3: ["network_connection"],
        4: ["sysmon_status"],
        5: ["process_termination"],
        6: ["driver_load"],
        7: ["image_load"],
        8: ["create_remote_thread"],
        9: ["raw_access_thread"],
        10: ["process_access"],
        11: ["file_event"],
        12: ["registry_event", "registry_add", "registry_delete"],
        13: ["registry_event", "registry_set"],
        14: ["registry_event", "registry_rename"],
        15: ["create_stream_hash"],
        16: ["sysmon_status"],
        17: ["pipe_created"],
        18: ["pipe_created"],
        19: ["wmi_event"],
        20: ["wmi_event"],
        21: ["wmi_event"],
        22: ["dns_query"],
        23: ["file_delete"],
        24: ["clipboard_capture"],
        25: ["process_tampering"],
        26: ["file_delete", "file_delete_detected"],
        27: ["file_block_executable"],
        28: ["file_block_shredding"],
        29: ["file_executable_detected"],
        255: ["sysmon_error"],
    },
}


def _log_sources(origin: Origin) -> Iterator[str]:
    if service := _SERVICES.get(origin.channel.lower().removeprefix("microsoft-windows-")):
        code = int(origin.code) if origin.code.isdecimal() else 0
        yield f"service:{service}"
        yield from (f"category:{name}" for name in _CATEGORIES.get(service, {}).get(code, ()))


PARSER = Parser(
    documents={"winlog.channel": translate},
    order=1,  # after Wazuh, which wraps these events
    log_sources=_log_sources,
    sigma_sources=[
        *(f"service:{name}" for name in _SERVICES.values()),
        *(f"category:{it}" for of in _CATEGORIES.values() for names in of.values() for it in names),
    ],
    sigma_prefixes=[_DATA, "winlog.user_data."],
    sigma_fields={
        "Channel": ["winlog.channel"],
        "Computer": ["host.name"],
        "ComputerName": ["host.name"],
        "Data": [*(f"{_DATA}param{number}" for number in range(1, 13)), "message"],
        "Destination": ["process.executable"],
        "Device": ["file.path"],
        "EventID": ["event.code"],
        "IntegrityLevel": [f"{_DATA}IntegrityLevel", f"{_DATA}MandatoryLabel"],
        "IpPort": ["source.port"],
        "Message": ["message"],
        "ParentProcessName": ["process.parent.executable"],
        "PipeName": ["file.name"],
        "Provider_Name": ["winlog.provider_name", "event.provider"],
        "QueryStatus": ["sysmon.dns.status"],
        "Signed": ["file.code_signature.signed"],
        "WorkstationName": ["source.domain"],
    },
)
