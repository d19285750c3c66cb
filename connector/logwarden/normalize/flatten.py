"""Nested and dotted keys as one flat view."""

from collections.abc import Iterator
from typing import Any

from logwarden.records import Document, Fields

MAX_NESTING = 32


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
