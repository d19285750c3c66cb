"""Documents, with nested or dotted keys, as one flat ECS view."""

from typing import Any

from logwarden.errors import InputError
from logwarden.normalize.addresses import is_ip
from logwarden.normalize.formats import parse_line
from logwarden.normalize.formats.programs import parse_message
from logwarden.records import Document, Fields

MAX_NESTING = 32

# Labelled files carry the answer beside the event. It must never reach a detector.
_GROUND_TRUTH = ("label", "category", "incident")

# Other names that shippers use for a field, tried in order when it is missing.
_ALIASES = {
    "@timestamp": ("timestamp", "time"),
    "message": ("msg", "log", "raw_log"),
    "host.name": ("host.hostname", "hostname", "host"),
    "source.ip": ("client.ip", "clientip", "source.address"),
    "process.command_line": ("system.auth.sudo.command",),
}
_ORIGINALS = ("event.original", "log.original")

# Later stages read these as text, whatever the document holds there.
_TEXT_FIELDS = frozenset(
    {
        *_ORIGINALS,
        "message",
        "event.code",
        "event.dataset",
        "winlog.channel",
        "host.os.type",
        "host.name",
        "user.name",
        "source.ip",
        "process.name",
        "process.command_line",
        "url.original",
        "url.path",
        "url.query",
        "http.request.referrer",
        "user_agent.original",
    }
)


def read_document(document: Document) -> tuple[str, Fields]:
    """The event's text, and its fields: the shipper's, completed by parsing that text."""
    fields: Fields = {}
    _flatten(document, "", fields, MAX_NESTING)
    for name in _GROUND_TRUTH:
        fields.pop(name, None)
    _apply_aliases(fields)
    for name in _TEXT_FIELDS.intersection(fields):
        if not isinstance(fields[name], str):
            fields[name] = _as_text(name, fields[name])
    if not is_ip(fields.get("source.ip", "::")):
        del fields["source.ip"]

    text = fields.get("event.original") or fields.get("log.original") or fields.get("message")
    if text:
        fields = _merge(_parse(text, fields), fields, text)
    if "url.path" in fields and "url.original" not in fields:
        query = f"?{fields['url.query']}" if "url.query" in fields else ""
        fields["url.original"] = fields["url.path"] + query
    return text or _describe(fields), fields


def _flatten(document: Document, prefix: str, into: Fields, depth: int) -> None:
    if not depth:
        raise InputError(f"nested more than {MAX_NESTING} levels deep")
    for key, value in document.items():
        if type(value) is dict:
            _flatten(value, f"{prefix}{key}.", into, depth - 1)
        elif type(value) is list:
            _flatten_list(value, prefix + key, into, depth - 1)
        elif value is not None and value != "" and value != "-":
            into[prefix + key] = value


def _flatten_list(values: list[Any], name: str, into: Fields, depth: int) -> None:
    """As the cluster indexes it: [{"a": 1}, {"a": 2}] and {"a": [1, 2]} are the same."""
    gathered: dict[str, list[Any]] = {}
    for value in values:
        leaves: Fields = {}
        _flatten({name: value}, "", leaves, depth)
        for key, leaf in leaves.items():
            gathered.setdefault(key, []).extend(leaf if type(leaf) is list else [leaf])
    for key, leaves_of_key in gathered.items():
        into[key] = leaves_of_key if len(leaves_of_key) > 1 else leaves_of_key[0]


def _apply_aliases(fields: Fields) -> None:
    for name, aliases in _ALIASES.items():
        if name not in fields:
            for alias in aliases:
                if alias in fields:
                    fields[name] = fields[alias]
                    break


def _as_text(name: str, value: object) -> str:
    if not isinstance(value, list):
        return str(value)
    return str(value[0]) if name.endswith((".name", ".ip")) else " ".join(map(str, value))


def _parse(text: str, fields: Fields) -> Fields:
    parsed = parse_line(text.rstrip("\r\n"))
    if len(parsed) == 1 and "process.name" in fields:  # the shipper took the syslog header off
        parsed |= parse_message(fields["process.name"], text)
    return parsed


def _merge(parsed: Fields, shipped: Fields, text: str) -> Fields:
    if shipped.get("message") == text:  # the whole line, where the parser has found its parts
        del shipped["message"]
    # The line names the host that logged it; a shipper may name the collector that it runs on.
    if "host.name" in parsed:
        shipped["host.name"] = parsed["host.name"]
    return parsed | shipped


def _describe(fields: Fields) -> str:
    """Text for a document that was shipped without any."""
    noise = ("@", "agent.", "ecs.", "elastic_agent.", "data_stream.", "input.", "log.", "related.")
    pairs = (
        f"{name}={value}" for name, value in sorted(fields.items()) if not name.startswith(noise)
    )
    if text := fields.get("process.command_line") or " ".join(pairs):
        return text
    raise InputError("an empty document")
