"""Zeek's logs, under the names that Elastic's integration gives them."""

from collections.abc import Iterator

from logwarden.core.protocols import Origin, Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import (
    CONNECTION,
    DNS_QUERY,
    FAILED_LOGIN,
    REQUEST,
    SUCCESSFUL_LOGIN,
    typed,
)
from logwarden.parsers.ecs import renamed

# Zeek's JSON does not name its log, so each is known by keys that the later ones lack.
_KEYS = {
    "notice": ("note",),
    "conn": ("conn_state", "orig_pkts"),
    "dns": ("trans_id", "query"),
    "smtp": ("helo", "mailfrom"),
    "sip": ("call_id",),
    "http": ("uri", "request_body_len", "status_code"),
    "ssh": ("auth_attempts", "auth_success", "kex_alg"),
    "ssl": ("established", "server_name"),
    "kerberos": ("request_type",),
    "dce_rpc": ("operation", "named_pipe"),
    "rdp": ("cookie", "security_protocol"),
    "smb_files": ("times.modified", "action"),
    "smb_mapping": ("share_type",),
    "x509": ("certificate.serial",),
    "files": ("seen_bytes",),
    "weird": ("notice",),
}
_COMMON = {
    "@timestamp": ["ts"],
    "zeek.session_id": ["uid"],
    "source.address": ["id.orig_h", "id_orig_h", "src"],
    "source.port": ["id.orig_p", "id_orig_p"],
    "destination.address": ["id.resp_h", "id_resp_h", "dst"],
    "destination.port": ["id.resp_p", "id_resp_p", "p"],
    "network.transport": ["proto"],
}
_NAMES = {
    "conn": {
        "source.bytes": ["orig_ip_bytes", "orig_bytes"],
        "destination.bytes": ["resp_ip_bytes", "resp_bytes"],
        "network.protocol": ["service"],
        "zeek.connection.state": ["conn_state"],
    },
    "dns": {
        "dns.question.name": ["query"],
        "dns.question.type": ["qtype_name"],
        "dns.response_code": ["rcode_name"],
    },
    "http": {
        "http.request.method": ["method"],
        "http.request.referrer": ["referrer"],
        "http.response.status_code": ["status_code"],
        "url.domain": ["host"],
        "url.original": ["uri"],
        "user_agent.original": ["user_agent"],
    },
    "notice": {"rule.name": ["note"], "rule.description": ["msg"]},
    "ssl": {"tls.client.server_name": ["server_name"]},
}
_TCP = {"network.transport": "tcp"}
_IMPLIED = {
    "conn": CONNECTION,
    "dns": DNS_QUERY,
    "http": REQUEST | _TCP,
    "notice": {"event.kind": "alert", "event.category": "intrusion_detection"},
    "ssh": CONNECTION | _TCP,
    "ssl": CONNECTION | _TCP,
}
_SUMMARY = (
    *("event.dataset", "network.transport", "source.ip", "destination.ip", "destination.port"),
    *("zeek.connection.state", "dns.question.name", "dns.question.type", "dns.response_code"),
    *("http.request.method", "url.domain", "url.original", "http.response.status_code"),
    *("tls.client.server_name", "event.outcome", "rule.name", "rule.description"),
)


def _dataset(log: str) -> str:
    return "zeek.connection" if log == "conn" else f"zeek.{log}"


def translate(fields: Fields) -> Fields:
    by_keys = (log for log, keys in _KEYS.items() if any(key in fields for key in keys))
    log = str(fields.get("_path") or next(by_keys, "log"))
    found = _IMPLIED.get(log, {}) | typed(renamed(fields, _COMMON | _NAMES.get(log, {})))
    found.setdefault("event.kind", "event")
    found["event.dataset"] = _dataset(log)
    if log == "ssh" and "auth_success" in fields:
        found |= SUCCESSFUL_LOGIN if fields["auth_success"] in (True, "T") else FAILED_LOGIN
    if log in _IMPLIED:  # a record's ids would make each one a template of its own
        found["message"] = " ".join(str(found[name]) for name in _SUMMARY if name in found)
    return found


def _translate_without_connection(fields: Fields) -> Fields:
    return translate(fields) if "ts" in fields and "id.orig_h" not in fields else {}


def _log_sources(origin: Origin) -> Iterator[str]:
    if origin.dataset == "zeek.connection":
        yield "service:conn"


PARSER = Parser(
    documents={
        **dict.fromkeys(("id.orig_h", "id_orig_h"), translate),
        **dict.fromkeys(("note", "certificate.serial"), _translate_without_connection),
    },
    log_sources=_log_sources,
    # Zeek's own name comes first, because other products' records have a `host` or a `method` too.
    sigma_fields={
        own: [own, ecs.replace(".address", ".ip")]
        for names in (_COMMON, _NAMES["conn"], _NAMES["http"])
        for ecs, (own, *_) in names.items()
    },
    sigma_prefixes=[f"{_dataset(log)}." for log in _KEYS],
)
