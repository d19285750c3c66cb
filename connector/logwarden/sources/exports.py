"""JSON as tools export it: in arrays, indented, or wrapped in a search response."""

import json
import re
from collections.abc import Iterator

from logwarden.errors import InputError
from logwarden.records import Raw
from logwarden.text import lenient_json

MAX_VALUE = 64_000_000

_OPENING = re.compile(r'\s*+(?:\[\s*+(?:\{\s*+(?:"|$)|\]?\s*+$)|\{\s*+$)')
_BETWEEN = re.compile(r"[\s,\[\]]*+")


def is_spread_over_lines(head: list[str]) -> bool:
    return bool(_OPENING.match(next((line for line in head if line.strip()), "")))


def read_values(lines: Iterator[str], name: str) -> Iterator[Raw]:
    """The objects in an array, or one after another, without holding more than one at a time."""
    decoder = json.JSONDecoder(strict=False)
    text, position, number = "", 0, 0
    while True:
        position = gap.end() if (gap := _BETWEEN.match(text, position)) else position
        try:
            _, end = decoder.raw_decode(text, position)
            records = list(unwrap(f"{name}:{number + 1}", lenient_json.loads(text[position:end])))
        except ValueError, RecursionError:
            text, position = text[position:], 0
            more = _take(lines, max(len(text), 1 << 16)) if len(text) < MAX_VALUE else ""
            if not (more or text):
                return
            if not more:
                limit = f"or is longer than {MAX_VALUE:,} characters"
                raise InputError(
                    f"{name}: record {number + 1} is not valid JSON, {limit}."
                ) from None
            text += more
        else:
            yield from records
            position, number = end, number + 1


def _take(lines: Iterator[str], characters: int) -> str:
    taken = []
    for line in lines:
        taken += [line, "\n"]
        if (characters := characters - len(line) - 1) <= 0:
            break
    return "".join(taken)


def unwrap(ref: str, value: object) -> Iterator[Raw]:
    match value:
        case {"hits": {"hits": list(items)}} | {"Records": list(items)}:
            for position, item in enumerate(items, 1):
                yield from unwrap(f"{ref}.{position}", item)
        case {"_source": dict(document)} | {"_index": _, "fields": dict(document)}:
            yield ref, document
        case dict():
            yield ref, value
        case _:
            raise ValueError("not an object")
