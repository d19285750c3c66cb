"""A document as ECS fields: the shipper's, completed by parsing the text that it carries."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from logwarden.core.addresses import HOPS, as_ip
from logwarden.core.decoding import load_json
from logwarden.core.errors import InputError
from logwarden.core.records import Document, Fields
from logwarden.parsers.ecs import renamed
from logwarden.parsers.registry import parse_line, parse_message, translate_document

MAX_NESTING = 32

# A forged document could carry our own detectors' notes.
_OUR_NOTES = frozenset(
    f"logwarden.{note}"
    for note in (
        *("action", "category", "connection", "domain", "is_generic", "is_proxy", "login"),
        *("own", "reason", "repeats", "signals", "tool_alert"),
    )
)

# Other names that shippers use for a field.
_ALIASES = {
    "@timestamp": ["timestamp", "time"],
    "message": ["msg", "log", "raw_log"],
    "event.original": ["log.original"],
    "event.dataset": ["data_stream.dataset"],
    "host.name": ["host.hostname", "hostname", "host"],
    "source.ip": ["client.ip", "clientip", "source.address"],
    HOPS: ["apache.access.remote_addresses", "nginx.ingress_controller.remote_ip_list"],
    "url.original": ["req.url"],
    "user_agent.original": ["req.headers.user-agent"],
    "process.name": ["log.syslog.appname", "program"],
    "process.command_line": ["system.auth.sudo.command", "process.args"],
}
_ALIAS_NAMES = frozenset(name for names in _ALIASES.values() for name in names)

# Later stages read these as text, whatever the document holds there.
_NAMES = frozenset(
    {
        *("event.code", "event.dataset", "winlog.channel", "rule.name"),
        *("event.action", "event.outcome", "network.transport", "zeek.connection.state"),
        *("dns.question.name", "dns.question.type", "dns.response_code"),
        *("host.name", "host.os.type", "user.name", "source.ip", "destination.ip"),
        *("process.name", "process.executable", "process.parent.executable"),
    }
)
_TEXTS = _NAMES | {
    *("event.original", "message", "process.command_line", "process.parent.command_line"),
    *("url.original", "url.path", "url.query", "http.request.referrer", "user_agent.original"),
}
_UNDERSTOOD = frozenset({"process.name", "event.category", "event.dataset"})
_BOOKKEEPING = (
    "@",
    "agent.",
    "ecs.",
    "elastic_agent.",
    "data_stream.",
    "input.",
    "log.",
    "related.",
)


def flatten(document: Document) -> Fields:
    """Nulls, and the placeholders that logs write for them, are left out.

    What lies deeper than MAX_NESTING loses its names, and becomes one list of values.
    """
    fields: Fields = {}
    _add(document, "", fields, MAX_NESTING)
    return fields


def _add(document: Document, prefix: str, into: Fields, depth: int) -> None:
    if not depth:
        if leaves := list(_leaves(document)):
            into[prefix.rstrip(".")] = leaves
        return
    for key, value in document.items():
        if type(value) is dict:
            _add(value, f"{prefix}{key}.", into, depth - 1)
        elif type(value) is list:
            _add_list(value, prefix + key, into, depth - 1)
        elif value is not None and value != "" and value != "-":
            into[prefix + key] = value


def _add_list(values: list[Any], name: str, into: Fields, depth: int) -> None:
    """As the cluster indexes it: [{"a": 1}, {"a": 2}] and {"a": [1, 2]} are the same."""
    gathered: dict[str, list[Any]] = {}
    for value in values:
        leaves: Fields = {}
        _add({name: value}, "", leaves, depth)
        for key, leaf in leaves.items():
            gathered.setdefault(key, []).extend(leaf if type(leaf) is list else [leaf])
    for key, leaves_of_key in gathered.items():
        into[key] = leaves_of_key if len(leaves_of_key) > 1 else leaves_of_key[0]


def _leaves(document: Document) -> Iterator[object]:
    waiting: list[Any] = [document]
    while waiting:
        if isinstance(value := waiting.pop(), dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)
        elif value is not None:
            yield value


def read_document(
    document: Document, field_map: Mapping[str, Sequence[str]] | None = None
) -> tuple[str, Fields]:
    """The event's text and its fields."""
    fields = flatten(document)
    if field_map:
        fields |= renamed(fields, field_map)
    fields = _tidied(fields)
    if text := fields.get("event.original") or fields.get("message"):
        parsed = _parse(text, fields)
        if fields.get("message", text) != text and _UNDERSTOOD.isdisjoint(parsed):
            # The original is an envelope, such as a container's or a queue's, around the message.
            inner = _parse(fields["message"], fields)
            if len(inner) > 1:
                parsed.pop("message", None)
                parsed, text = parsed | inner, fields["message"]
        if fields.get("message") == text:  # the whole line, whose parts are now known
            del fields["message"]
        # The line names the host that logged it; a shipper may name the collector that it is on.
        fields, logged_by = parsed | fields, parsed.get("host.name")
        if logged_by and not fields["host.name"].startswith(f"{logged_by}."):
            fields["host.name"] = logged_by
    if "url.original" in fields:
        fields.setdefault("url.path", fields["url.original"].partition("?")[0])
    elif "url.path" in fields:
        query = f"?{fields['url.query']}" if "url.query" in fields else ""
        fields["url.original"] = fields["url.path"] + query
    return text or _describe(fields), fields


def _tidied(fields: Fields) -> Fields:
    for name in _OUR_NOTES.intersection(fields):
        del fields[name]
    fields = translate_document(fields)
    if not _ALIAS_NAMES.isdisjoint(fields):
        if fields.get("host") == fields.get("url.domain", ()):  # a request's, which a client chose
            fields = {name: value for name, value in fields.items() if name != "host"}
        fields = renamed(fields, _ALIASES) | fields
    for name in _TEXTS.intersection(fields):
        value = fields[name]
        if type(value) is list:
            fields[name] = str(value[0]) if name in _NAMES else " ".join(map(str, value))
        elif type(value) is not str:
            fields[name] = str(value)
    for name in ("source.ip", "destination.ip"):
        if name in fields and (ip := as_ip(fields.pop(name))):
            fields[name] = ip
    return fields


def _parse(text: str, fields: Fields) -> Fields:
    if text[0] == "{":  # a JSON log, shipped as a line of text
        with suppress(ValueError):
            inner = _tidied(flatten(load_json(text)))
            return inner | (_parse_text(inner["message"], inner) if "message" in inner else {})
    return _parse_text(text, fields)


def _parse_text(text: str, fields: Fields) -> Fields:
    parsed = parse_line(text)
    if len(parsed) == 1 and "process.name" in fields:  # the shipper took the syslog header off
        parsed |= parse_message(fields["process.name"], parsed["message"])
    return parsed


def _describe(fields: Fields) -> str:
    """Text for a document that was shipped without any."""
    names = [name for name in fields if name.startswith("winlog.event_data.")] or fields
    pairs = (
        f"{name.removeprefix('winlog.event_data.')}={fields[name]}"
        for name in sorted(names)
        if not name.startswith(_BOOKKEEPING)
    )
    if text := fields.get("process.command_line") or " ".join(pairs):
        return text
    raise InputError("an empty document")
