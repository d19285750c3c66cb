"""A file's lines, whether or not it is compressed, in flat memory."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from webencodings import iter_decode
from xopen import xopen

from logwarden.errors import InputError

STDIN = Path("-")
MAX_LINE = 16_000_000
MAX_EXPANSION = 500
ALWAYS_ALLOWED = 32_000_000

_CHUNK = 1 << 18
_PIECE = 512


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
