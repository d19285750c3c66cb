"""The parts of an event that an attacker controls."""

import re

from logwarden.detect.classifier.evidence import Context
from logwarden.normalize.shape import mask
from logwarden.records import Event

# `&` separates parameters; `&&` is a shell operator that someone did not bother to encode.
_SEPARATOR = re.compile(r"(?<!&)&(?=[\w%\[\].$-]{1,80}+(?:[=&]|$))")
_PLAIN_NAME = re.compile(r"[\w.-]*+=")

URL_FIELDS = ("url.original", "http.request.referrer")
_CONTEXTS: list[tuple[str, Context]] = [
    ("url.original", "web"),
    ("http.request.referrer", "web"),
    ("user_agent.original", "web"),
    ("process.command_line", "command"),
    # What a hostile command starts is part of the attack, however plain it looks.
    ("process.parent.command_line", "command"),
]


def values_of(event: Event) -> list[tuple[str, Context, str]]:
    """Each with the field that it came from, and its context."""
    fields = event.fields
    values = [(name, context, fields[name]) for name, context in _CONTEXTS if name in fields]
    if not values:
        return [("message", "text", event.shape)]
    if "message" in fields and "process.command_line" not in fields:
        values.append(("message", "text", mask(fields["message"])))
    return values


def url_parts(url: str) -> list[str]:
    """The path and each parameter, so that weak signs in a long URL do not add up."""
    path, _, query = url.partition("?")
    parts = [path]
    for parameter in _SEPARATOR.split(query.replace("+", " ")) if query else ():
        name = _PLAIN_NAME.match(parameter)
        parts.append(parameter[name.end() :] if name else parameter)
    return parts
