"""An event without its secrets. Detectors read the event; whatever is kept or shown reads this."""

import json
import re
import shlex
from collections.abc import Callable
from typing import Any

from logwarden.core.memo import Memo
from logwarden.core.records import Event
from logwarden.core.secrets import MARK, is_secret_name, looks_random, take_secrets
from logwarden.core.shape import shape_of

_LEAST_REPEATED = 4
"""A shorter secret is removed only where it was found, as it would match by chance elsewhere."""
_MOST_REPEATED = 50

# What says who did what stays, or a client could erase it by giving it as its password.
_KEPT = re.compile(
    r"(?:@timestamp|(?:source|destination)\.\w+|(?:host|user|process|rule)\.name"
    r"|process\.executable|logwarden\..*|event\.(?!original).*)$"
)
_EVIDENCE = ("process.command_line", "url.original")
"""Likewise, these lose a secret of their own only where it stands as one."""
_taken = Memo(take_secrets, budget=16_000_000)

type _Taken = tuple[object, list[str]]
"""A field's value without its secrets, and those."""
type _Reader = Callable[[object], _Taken]


def redacted(event: Event) -> Event:
    """A secret that one field gives away is also removed where the others repeat it."""
    secrets = [*_taken[event.text][1]]
    for name, value in event.fields.items():
        secrets += _reader[name](value)[1]
    if not secrets:
        return event
    repeated = [it for it in dict.fromkeys(secrets) if len(it) >= _LEAST_REPEATED][:_MOST_REPEATED]

    def cleaned(name: str, value: object) -> Any:
        read = _reader[name]
        spared = repeated if _KEPT.match(name) else read(value)[1] if name in _EVIDENCE else ()
        return read(_without([each for each in repeated if each not in spared], value))[0]

    fields = {name: cleaned(name, value) for name, value in event.fields.items()}
    text = cleaned("message", event.text)
    return Event(event.ref, event.time, text, fields, shape_of(fields, text))


def is_secret_field(name: str) -> bool:
    if name == "zeek.session_id":  # it numbers a connection, and opens nothing
        return False
    return any(map(is_secret_name, name.split(".")[-2:] if "cookie" in name else [name]))


def _in_value(value: object) -> _Taken:
    if type(value) is str:
        return _taken[value]
    if type(value) is not list:
        return value, []
    # Such as arguments, where a secret follows its flag.
    parts = list(map(str, value))
    text, found = _taken[shlex.join(parts).replace("'\"'\"'", "")]
    return (text, found) if found else (value, [])


def _whole(value: object) -> _Taken:
    values = value if type(value) is list else [value]
    is_harmless = value == MARK or str(value).lower() in ("true", "false")
    return (value, []) if is_harmless else (MARK, list(map(str, values)))


def _in_header(value: object) -> _Taken:
    return _whole(value) if any(map(looks_random, str(value).split())) else _in_value(value)


def _in_query(value: object) -> _Taken:
    text, found = _taken[f"?{value}"]
    return text[1:], found


def _reader_of(name: str) -> _Reader:
    name = name.lower()
    if is_secret_field(name):
        return _whole
    if "header" in name or name.startswith("http_x_"):
        return _in_header
    return _in_query if name.endswith(("query", "querystring", "query_string")) else _in_value


_reader = Memo(_reader_of, budget=1_000_000)


def _without(secrets: list[str], value: object) -> object:
    if type(value) is list:
        return [_without(secrets, each) for each in value]
    if type(value) is not str:
        return value
    for secret in sorted(secrets, key=len, reverse=True):
        # auditd writes an argument in hex, and JSON escapes quotes and backslashes.
        for spelling in (secret, secret.encode().hex().upper(), json.dumps(secret)[1:-1]):
            if spelling not in MARK:
                value = value.replace(spelling, MARK)
    return value
