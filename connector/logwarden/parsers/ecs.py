"""ECS itself: copying fields to its names, and Sigma's names for fields that many products have."""

from collections.abc import Iterator, Mapping, Sequence

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields

_FOR_SIGMA = "logwarden.sigma."
# The log sources that Sigma's rules name for a shipper's module, where the names differ.
_MODULES = {
    "auditd_manager": ["service:auditd"],
    "cisco_duo": ["product:cisco", "service:duo"],
    "cisco_ios": ["product:cisco", "service:aaa", "service:bgp", "service:ldp"],
    "atlassian_bitbucket": ["product:bitbucket"],
    **{name: ["product:fortigate", "service:event"] for name in ("fortinet", "fortinet_fortigate")},
    **{
        name: ["product:sql", "category:database"]
        for name in ("microsoft_sqlserver", "mssql", "mysql", "oracle", "postgresql")
    },
}
# Those that a usual dataset or program gives by its own name.
_NAMED_ALIKE = """
    product:aws product:azure product:gcp product:github product:kubernetes product:m365
    product:okta product:zeek service:activitylogs service:apache service:audit service:auditlogs
    service:auth service:clamav service:cloudtrail service:gcp.audit service:google_workspace.admin
    service:google_workspace.login service:okta service:signinlogs service:syslog service:conn
    service:dce_rpc service:dns service:http service:kerberos service:rdp service:smb_files
    service:ssl service:x509
"""


def renamed(fields: Fields, names: Mapping[str, Sequence[str]], prefix: str = "") -> Fields:
    """For each ECS name, the value of the first of its other names that is present."""
    found = {}
    for ecs_name, others in names.items():
        for other in others:
            if prefix + other in fields:
                found[ecs_name] = fields[prefix + other]
                break
    return found


def as_list(value: object) -> list[str]:
    """Any ECS field may hold one value or many."""
    return list(map(str, value)) if type(value) is list else [] if value is None else [str(value)]


def for_sigma(values: Fields) -> Fields:
    """Keeps values that only Sigma's rules need, under Sigma's names for them."""
    return {_FOR_SIGMA + name: value for name, value in values.items() if value not in (None, "")}


def _log_sources(origin: Origin) -> Iterator[str]:
    module, _, stream = (dataset := origin.dataset.lower()).partition(".")
    yield from (f"product:{origin.os}", f"product:{module}", "category:application")
    yield from (f"service:{module}", f"service:{stream}", f"category:{stream}")
    yield from (f"service:{dataset}", *_MODULES.get(module, ()))


PARSER = Parser(
    log_sources=_log_sources,
    sigma_sources=[
        *("product:linux", "product:macos", "product:windows", "category:application"),
        *_NAMED_ALIKE.split(),
        *(label for labels in _MODULES.values() for label in labels),
    ],
    sigma_prefixes=[_FOR_SIGMA],
    categories={
        "process.command_line": "process_creation",
        "url.original": "webserver",
        "url.domain": "proxy",
        "dns.question.name": "dns",
        "destination.port": "firewall",
        "logwarden.signals": "behaviour",
        "logwarden.tool_alert": "tool_alert",
        "logwarden.oversized": "oversized",
    },
    sigma_fields={
        "CommandLine": ["process.command_line"],
        "Company": ["process.pe.company", "file.pe.company"],
        "CurrentDirectory": ["process.working_directory"],
        "Description": ["process.pe.description", "file.pe.description"],
        "FileVersion": ["process.pe.file_version", "file.pe.file_version"],
        "Image": ["process.executable", "logwarden.image"],
        "NewProcessName": ["process.executable"],
        "OriginalFileName": ["process.pe.original_file_name", "file.pe.original_file_name"],
        "ParentCommandLine": ["process.parent.command_line"],
        "ParentImage": ["process.parent.executable"],
        "ProcessName": ["process.executable"],
        "Product": ["process.pe.product", "file.pe.product"],
        "SourceImage": ["process.executable"],
        "User": ["user.name"],
        "DestinationHostname": ["destination.domain"],
        "DestinationIp": ["destination.ip"],
        "DestinationPort": ["destination.port"],
        "IpAddress": ["source.ip"],
        "Protocol": ["network.transport"],
        "QueryName": ["dns.question.name"],
        "SourceIp": ["source.ip"],
        "SourcePort": ["source.port"],
        "action": ["event.action", "fortinet.firewall.action"],
        "answer": ["dns.answers.data"],
        # Some shippers, such as IIS's, leave the query out of `url.original`.
        **{
            name: ["url.original", "url.query"] for name in ("c-uri", "c-uri-query", "cs-uri-query")
        },
        "cfgpath": ["fortinet.firewall.cfgpath"],
        "dst_ip": ["destination.ip"],
        "dst_port": ["destination.port"],
        "query": ["dns.question.name"],
        "record_type": ["dns.question.type"],
        "src_ip": ["source.ip"],
        "src_port": ["source.port"],
    },
)
