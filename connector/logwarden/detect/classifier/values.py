"""The parts of an event that an attacker controls."""

import re

from logwarden.normalize.redaction import redacted
from logwarden.normalize.shape import mask
from logwarden.records import Context, Event
from logwarden.text.secrets import MARK

# `&` separates parameters; `&&` is a shell operator that someone did not bother to encode.
_SEPARATOR = re.compile(r"(?<!&)&(?=[\w%\[\].$-]{1,80}+(?:[=&]|$))")
_PLAIN_NAME = re.compile(r"[\w-]*+=")

URL_FIELDS = ("url.original", "http.request.referrer")
CONTEXT_OF: dict[str, Context] = {
    "url.original": "web",
    "http.request.referrer": "web",
    "user_agent.original": "web",
    "process.command_line": "command",
    # What a hostile command starts is part of the attack, however plain it looks.
    "process.parent.command_line": "command",
    "message": "text",
    "user.name": "text",
}
_PARSED = [field for field, context in CONTEXT_OF.items() if context != "text"]
ANY_PARSED = frozenset(_PARSED)


def values_of(event: Event) -> list[tuple[str, str]]:
    """Each after the field that it came from."""
    fields = event.fields
    if ANY_PARSED.isdisjoint(fields):
        return [("message", event.shape)]
    values = [(name, fields[name]) for name in _PARSED if name in fields]
    if "message" in fields and "process.command_line" not in fields:
        values.append(("message", mask(fields["message"])))
    if "user.name" in fields and "url.original" in fields:  # a client may give any
        values.append(("user.name", fields["user.name"]))
    return values


def telling_value(event: Event, field: str, value: str) -> str:
    """What a label on the event is about, after its context. Without evidence, it is a guess."""
    if not value:
        field, value = values_of(event)[0]
        if field in URL_FIELDS:
            path, *parameters = url_parts(value)
            value = max(parameters, key=len, default=path)
    return f"{CONTEXT_OF[field]} {without_secrets(event, field, value)}"


def without_secrets(event: Event, field: str, value: str) -> str:
    """Away from its name, a secret cannot be recognized, so the value is taken from the event."""
    if (shown := redacted(event)) is event:
        return value
    whole = dict(values_of(shown))[field]
    if field not in URL_FIELDS:
        return whole
    parts = url_parts(whole)
    return value if value in parts else max(parts, key=lambda part: MARK in part)


def url_parts(url: str) -> list[str]:
    """The path and each parameter, so that weak signs in a long URL do not add up."""
    path, _, query = url.partition("?")
    parts = [path]
    for parameter in _SEPARATOR.split(query.replace("+", " ")) if query else ():
        name = _PLAIN_NAME.match(parameter)
        parts.append(parameter[name.end() :] if name else parameter)
    return parts
