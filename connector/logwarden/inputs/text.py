"""A file's lines and JSON values, whether or not it is compressed, in flat memory."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from webencodings import iter_decode
from xopen import xopen

from logwarden.core.decoding import load_json
from logwarden.core.errors import InputError
from logwarden.core.failures import Skips
from logwarden.core.records import Document, Raw
from logwarden.inputs.otlp import log_records

STDIN = Path("-")
MAX_LINE = 16_000_000
MAX_VALUE = 64_000_000
MAX_EXPANSION = 500
ALWAYS_ALLOWED = 32_000_000

_CHUNK = 1 << 18
_PIECE = 512
_OPENING = re.compile(r'\s*+(?:\[\s*+(?:\{\s*+(?:"|$)|\]?\s*+$)|\{\s*+$)')
_PAGING = re.compile(r"(?i)@odata\.|next_?(?:link|token|page)|(?:kind|etag)$")
_BETWEEN = re.compile(r"[\s,\[\]]*+")
_BRACES = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[{}]')


def read_blocks(path: Path) -> Iterator[list[str]]:
    """The lines, some thousands at a time. One longer than MAX_LINE is cut just past it."""
    chunks = _read_text(path)
    head = next(chunks, "")
    if _is_binary(head):
        raise InputError(f"{path} is not a text log. Export it as text, NDJSON or CSV.")
    # Where lines end in \n, a \r inside one must not start another: that would forge a line.
    newline = "\r" if "\r" in head and "\n" not in head else "\n"
    unfinished = ""
    for chunk in chain([head], chunks):
        first, *others = chunk.split(newline)
        if len(unfinished) <= MAX_LINE:
            unfinished += first
        if others:
            block, unfinished = [unfinished, *others[:-1]], others[-1]
            yield block
    yield [unfinished]


def _read_text(path: Path) -> Iterator[str]:
    try:
        yield from iter_decode(_read_bytes(path), "utf-8")[0]
    except InputError:
        raise
    except Exception as error:  # each library that xopen may choose has errors of its own
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}.") from error


def _read_bytes(path: Path) -> Iterator[bytes]:
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as stored:
        size, is_measurable = 0, path.is_file()
        with xopen(stored, "rb", threads=0) as file:
            for chunk in _chunks(file):
                size += len(chunk)
                if is_measurable and size > max(ALWAYS_ALLOWED, MAX_EXPANSION * stored.tell()):
                    raise InputError(f"{path} expands over {MAX_EXPANSION} times, as no log does.")
                yield chunk


def _chunks(file: Any) -> Iterator[bytes]:
    """Read in small pieces, because a piece that ends in damage is lost whole."""
    chunk = bytearray()
    try:
        while piece := file.read1(_PIECE):
            chunk += piece
            if len(chunk) >= _CHUNK:
                yield chunk.take_bytes()
    except Exception:
        yield chunk.take_bytes()
        raise
    yield chunk.take_bytes()


def _is_binary(text: str) -> bool:
    text = text.strip("\0")  # rotation by copy and truncate leaves a run of these
    return text.count("\0") + text.count("\ufffd") > max(64, len(text) / 5)


def is_spread_over_lines(head: list[str]) -> bool:
    return bool(_OPENING.match(next((line for line in head if line.strip()), "")))


def read_values(lines: Iterator[str], name: str, skips: Skips) -> Iterator[Raw]:
    """The objects in an array, or one after another, without holding more than one at a time."""
    decoder = json.JSONDecoder(strict=False)
    text, position, number = "", 0, 0
    while True:
        position = gap.end() if (gap := _BETWEEN.match(text, position)) else position
        try:
            _, end = decoder.raw_decode(text, position)
            records = list(unwrap(f"{name}:{number + 1}", load_json(text[position:end])))
        except (ValueError, RecursionError) as error:
            if not _may_be_cut_short(error, text) and (end := _end_of_object(text, position)):
                skips.add(f"{name}:{number + 1}", "not a valid JSON object")
                position, number = end, number + 1
                continue
            text, position = text[position:], 0
            more = _take(lines, max(len(text), 1 << 16)) if len(text) < MAX_VALUE else ""
            if not (more or text):
                return
            if not more:
                limit = f"or is longer than {MAX_VALUE:,} characters"
                raise InputError(
                    f"{name}: record {number + 1} is not valid JSON, {limit}. "
                    "The rest was not read."
                ) from None
            text += more
        else:
            yield from records
            position, number = end, number + 1


def _may_be_cut_short(error: Exception, text: str) -> bool:
    """The text ends at the end of a line, so an object that goes on fails only there."""
    return getattr(error, "pos", 0) >= len(text) or "Unterminated" in str(error)


def _end_of_object(text: str, start: int) -> int:
    """Where the braces of a JSON object close, or 0 if they do not."""
    depth = 0
    for token in _BRACES.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[0] == "}" and depth <= 0:
            return token.end()
    return 0


def _take(lines: Iterator[str], characters: int) -> str:
    taken = []
    for line in lines:
        taken += [line, "\n"]
        if (characters := characters - len(line) - 1) <= 0:
            break
    return "".join(taken)


def _page_of(value: Document) -> list[object] | None:
    """The events in an API's answer. An event that merely has a list of items is no such answer."""
    match value:
        case {"hits": {"hits": list(items)}} | {"Records": list(items)}:
            return items
        case (
            {"value": list(items)}
            | {"items": list(items)}
            | {"records": list(items)}
            | {"Events": list(items)}
        ):
            is_only_paging = sum(not _PAGING.match(name) for name in value) == 1
            return items if is_only_paging and all(type(it) is dict for it in items) else None
    return None


def unwrap(ref: str, value: object) -> Iterator[Raw]:
    match value:
        case dict() if (items := _page_of(value)) is not None:
            for position, item in enumerate(items, 1):
                yield from unwrap(f"{ref}.{position}", item)
        case {"resourceLogs": list()}:
            for position, record in enumerate(log_records(value), 1):
                yield f"{ref}.{position}", record
        case {"_source": dict(document)} | {"_index": _, "fields": dict(document)}:
            yield ref, document
        case dict():
            yield ref, value
        case _:
            raise ValueError("not an object")
