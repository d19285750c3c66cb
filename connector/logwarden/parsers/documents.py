"""A document as ECS fields: the shipper's, completed by parsing the text that it carries."""

import re
from collections.abc import Iterator
from typing import Any

from logwarden.core.addresses import HOPS, as_ip
from logwarden.core.decoding import load_json
from logwarden.core.errors import InputError
from logwarden.core.records import Document, Fields
from logwarden.core.settings import FieldMap
from logwarden.parsers import generic, opentelemetry
from logwarden.parsers.ecs import renamed
from logwarden.parsers.registry import has_parser, parse_line, translate_document

MAX_NESTING = 32
EMPTY = "logwarden.empty"
"""The names of the fields that were left out for being empty. To Sigma they are not null."""

# A forged document could carry our own detectors' notes.
_OUR_NOTES = frozenset(
    f"logwarden.{note}"
    for note in (
        *("account", "action", "by_platform", "category", "change", "connection", "domain"),
        *("earlier_hours", "first", "image", "is_generic", "is_proxy", "login", "object", "own"),
        *("reason", "repeats", "signals", "subdomain", "tactic", "target", "tool_alert"),
        *("place", "reading", "stays_inside", "telemetry", "unanswered"),
    )
)

_PAIR_NAMES = frozenset({"Name", "name", "displayName"})
_PAIR_VALUES = frozenset(
    {"Value", "value", "boolValue", "intValue", "multiValue"}
    | {"NewValue", "OldValue", "newValue", "oldValue"}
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
# An event with one of these needs no generic reading.
_READ = frozenset({"event.category", "event.code", "process.command_line", "rule.name"})
# With one of these, its keys are ECS already, but its message may still be in an unknown format.
_ECS_EVENT = frozenset({"event.action", "event.kind"})
# Before a JSON log may stand rsyslog's mark, the columns of Go's zap, or a level and a logger.
_JSON = re.compile(
    r"(?:@cee: ?|(?:[^\t{]*+\t){1,5}|(?:(?:[A-Z]++|\[[^\]]*+\]|\w++\.[\w.]++|-):? ++){1,5})?"
    r'(?=\{ *")'
)
_BOOKKEEPING = (
    "@",
    "agent.",
    "ecs.",
    "elastic_agent.",
    "data_stream.",
    "input.",
    "log.",
    "logwarden.",
    "related.",
)


def flatten(document: Document, empty: list[str] | None = None) -> Fields:
    """Nulls, and the placeholders that logs write for them, are left out.

    The placeholders' names are added to `empty`. What lies deeper than MAX_NESTING loses its
    names, and becomes one list of values.
    """
    fields: Fields = {}
    _add(document, "", fields, MAX_NESTING, [] if empty is None else empty)
    return fields


def _add(document: Document, prefix: str, into: Fields, depth: int, empty: list[str]) -> None:
    if not depth:
        if leaves := list(_leaves(document)):
            into[prefix.rstrip(".")] = leaves
        return
    for key, value in document.items():
        if type(value) is dict:
            _add(value, f"{prefix}{key}.", into, depth - 1, empty)
        elif type(value) is list:
            _add_list(value, prefix + key, into, depth - 1)
        elif value == "" or value == "-":
            empty.append(prefix + key)
        elif value is not None:
            into[prefix + key] = value


def _add_list(values: list[Any], name: str, into: Fields, depth: int) -> None:
    """As the cluster indexes it: [{"a": 1}, {"a": 2}] and {"a": [1, 2]} are the same."""
    gathered: dict[str, list[Any]] = {}
    for value in values:
        leaves: Fields = {}
        _add({name: value}, "", leaves, depth, [])
        if type(value) is dict and (pair := _as_a_pair(value)):
            _add(pair, f"{name}.", leaves, depth, [])
        for key, leaf in leaves.items():
            gathered.setdefault(key, []).extend(leaf if type(leaf) is list else [leaf])
    for key, leaves_of_key in gathered.items():
        into[key] = leaves_of_key if len(leaves_of_key) > 1 else leaves_of_key[0]


def _as_a_pair(item: Document) -> Document | None:
    """Audit records list their settings as {"Name": "To", "Value": "x"}. That is also To: x."""
    if not (key := _PAIR_NAMES.intersection(item)) or _PAIR_VALUES.isdisjoint(item):
        return None
    if type(name := item[min(key)]) is not str:
        return None
    values = {part: value for part, value in item.items() if part in _PAIR_VALUES}
    is_a_change = "new" in min(values).lower()
    return {re.sub(r"\W", "_", name[:100]): values if is_a_change else values[min(values)]}


def _leaves(document: Document) -> Iterator[object]:
    waiting: list[Any] = [document]
    while waiting:
        if isinstance(value := waiting.pop(), dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)
        elif value is not None:
            yield value


def read_line(line: str) -> Fields:
    """The fields of a line, whose message may be JSON or in a format that no parser knows."""
    return _with_generic_reading(_parse(line, ""))


def read_document(document: Document, field_map: FieldMap | None = None) -> tuple[str, Fields]:
    """The event's text and its fields."""
    empty: list[str] = []
    fields = flatten(document, empty)
    if empty:
        fields[EMPTY] = empty
    if field_map:
        fields |= renamed(fields, {ecs: [own] for ecs, own in field_map.fields.items()})
        fields |= field_map.values
    fields = _tidied(fields)
    if text := fields.get("event.original") or fields.get("message"):
        text, fields = _with_text(text, fields)
    fields = _with_generic_reading(_with_url(fields))
    return text or _describe(fields), fields


def _with_text(text: str, fields: Fields) -> tuple[str, Fields]:
    program = fields.get("process.name", "")
    parsed = _parse(text, program)
    if fields.get("message", text) != text and _UNDERSTOOD.isdisjoint(parsed):
        # The original is an envelope, such as a container's or a queue's, around the message.
        inner = _parse(fields["message"], program)
        if len(inner) > 1:
            parsed.pop("message", None)
            parsed, text = parsed | inner, fields["message"]
    if fields.get("message") == text:  # the whole line, whose parts are now known
        del fields["message"]
    fields, logged_by = parsed | fields, parsed.get("host.name")
    # The line names the host that logged it; a shipper may name the collector that it is on.
    if logged_by and not fields["host.name"].startswith(f"{logged_by}."):
        fields["host.name"] = logged_by
    # A shipper files a database's or a web server's refused login under the product's category.
    if parsed.get("event.category") == "authentication":
        categories = fields["event.category"]
        if "authentication" not in str(categories):
            listed = categories if type(categories) is list else [categories]
            fields["event.category"] = [*listed, "authentication"]
    return text, fields


def _with_url(fields: Fields) -> Fields:
    if url := fields.get("url.original") or fields.get("url.path"):
        fields.setdefault("url.path", url.partition("?")[0])
        # Some shippers, such as IIS's, keep the query only in a field of its own.
        lacks_query = "url.query" in fields and "?" not in url
        fields["url.original"] = f"{url}?{fields['url.query']}" if lacks_query else url
    return fields


def _is_unread(fields: Fields) -> bool:
    """A program that has a parser quotes its clients in the messages that the parser leaves."""
    return _READ.isdisjoint(fields) and not has_parser(fields.get("process.name", ""))


def _with_generic_reading(fields: Fields) -> Fields:
    if not _is_unread(fields) or ("url.original" in fields and "source.ip" in fields):
        return fields
    found = generic.read_keys(fields) if _ECS_EVENT.isdisjoint(fields) else {}
    if "event.category" not in found and "url.original" not in fields and "message" in fields:
        found = generic.read_text(fields["message"]) | found
    if not found or _has_a_products_fields(fields):
        return fields
    if "@timestamp" in found and fields.get("@timestamp", ()) == fields.get("time"):
        del fields["@timestamp"]  # a time of day, perhaps, which needs the `date` beside it
    return _without_requested_host(found | fields)


def _has_a_products_fields(fields: Fields) -> bool:
    """Parsers and shippers keep a product's own fields under its name, as in `auditd.log.op`."""
    product = fields.get("event.dataset", "").partition(".")[0]
    return any(name.startswith(f"{product}.") for name in fields)


def _without_requested_host(fields: Fields) -> Fields:
    """Beside a URL, `host` is the request's header, which a client chose."""
    if "url.original" in fields and fields.get("host.name", ()) == fields.get("host"):
        del fields["host.name"]
    return fields


def _tidied(fields: Fields) -> Fields:
    if not opentelemetry.MARKERS.isdisjoint(fields):
        fields = opentelemetry.unwrapped(fields)
    for name in _OUR_NOTES.intersection(fields):
        del fields[name]
    fields = translate_document(fields)
    if not _ALIAS_NAMES.isdisjoint(fields):
        fields = _without_requested_host(renamed(fields, _ALIASES) | fields)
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


def _parse(text: str, program: str) -> Fields:
    """JSON may be the whole line, or the message after a header."""
    if text.startswith("{") and (inner := _parse_json(text)):
        return inner
    fields = parse_line(text, program)
    if (
        text.endswith("}")
        and _is_unread(fields)
        and (start := _JSON.match(fields.get("message", "")))
    ):
        header = {name: value for name, value in fields.items() if name != "message"}
        return fields | _parse_json(fields["message"][start.end() :]) | header
    return fields


def _parse_json(text: str) -> Fields:
    try:
        fields = _tidied(flatten(load_json(text)))
    except ValueError:
        return {}
    if "message" in fields:
        parsed = parse_line(fields["message"], fields.get("process.name", ""))
        fields |= parsed if len(parsed) > 1 else {}
    return _with_url(fields)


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
