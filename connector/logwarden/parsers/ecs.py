"""ECS itself: copying fields to its names, and Sigma's names for fields that many products have."""

from collections.abc import Iterator, Mapping, Sequence

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields


def renamed(fields: Fields, names: Mapping[str, Sequence[str]], prefix: str = "") -> Fields:
    """For each ECS name, the value of the first of its other names that is present."""
    found = {}
    for ecs_name, others in names.items():
        for other in others:
            if prefix + other in fields:
                found[ecs_name] = fields[prefix + other]
                break
    return found


def _log_sources(origin: Origin) -> Iterator[str]:
    module, _, stream = origin.dataset.lower().partition(".")
    yield from (f"product:{origin.os}", f"product:{module}", "category:application")
    yield from (f"service:{module}", f"service:{stream}", f"category:{stream}")


PARSER = Parser(
    log_sources=_log_sources,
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
        "dst_ip": ["destination.ip"],
        "dst_port": ["destination.port"],
        "query": ["dns.question.name"],
        "record_type": ["dns.question.type"],
        "src_ip": ["source.ip"],
        "src_port": ["source.port"],
    },
)
