"""An event's parts, each in a block that is named after its source and the part."""

import re

from logwarden.models.steps import named_steps, safe_text
from logwarden.normalize.shape import mask_with_secrets
from logwarden.records import Event

MAX_PARAMETERS = 16
"""A request's longest are kept."""

_PARAMETER_NAME = re.compile(r"^\?(?:[\w-]*+=)?")
_SOURCE_FIELDS = ("event.dataset", "winlog.channel", "event.category", "process.name")
_TEXT_FIELDS = {
    "user_agent.original": "user agent",
    "process.command_line": "command",
    "process.parent.command_line": "parent command",
    "message": "message",
}


def parts_of(event: Event) -> list[str]:
    """Each is a block's name, a tab, and a text whose numbers and secrets are masked."""
    fields = event.fields
    parts = [(part, _masked(fields[name])) for name, part in _TEXT_FIELDS.items() if name in fields]
    if "url.original" in fields:
        path, _, query = fields["url.original"].partition("?")
        longest = sorted(filter(None, query.split("&")), key=len, reverse=True)[:MAX_PARAMETERS]
        parts += [("path", _masked(path)), *(("query", _value_of(each)) for each in longest)]
    names = [("name", safe_text(str(name))) for name in named_steps(event)]
    if not parts and not (names and "events" in fields):
        parts.append(("message", _masked(event.text)))
    parts += names
    source = next((str(fields[name]) for name in _SOURCE_FIELDS if name in fields), "log")
    return [f"{' '.join(safe_text(source).split())} {part}\t{text}" for part, text in parts]


def block_of(step: str) -> str:
    return step.partition("\t")[0]


def text_of(step: str) -> str:
    return step.partition("\t")[2]


def _masked(text: str) -> str:
    return safe_text(mask_with_secrets(text))


def _value_of(parameter: str) -> str:
    """The name goes last, because it is what shows a value to be a secret."""
    return _PARAMETER_NAME.sub("", _masked(f"?{parameter.replace('+', ' ')}"))
