"""A file's lines, whether or not it is compressed, in flat memory."""

import sys
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from lzma import LZMAError
from pathlib import Path

from webencodings import iter_decode
from xopen import xopen

from logwarden.errors import InputError

STDIN = Path("-")
MAX_LINE = 16_000_000

_CHUNK = 1 << 18


def read_lines(path: Path) -> Iterator[str]:
    """A line longer than MAX_LINE is cut a little past that length."""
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
            yield unfinished
            *whole, unfinished = others
            yield from whole
    yield unfinished


def _read_text(path: Path) -> Iterator[str]:
    try:
        with xopen(sys.stdin.buffer if path == STDIN else path, "rb", threads=0) as file:
            yield from iter_decode(iter(partial(file.read, _CHUNK), b""), "utf-8")[0]
    except (OSError, EOFError, zlib.error, LZMAError) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', 0) or error}."
        ) from error


def _is_binary(text: str) -> bool:
    text = text.strip("\0")  # rotation by copy and truncate leaves a run of these
    return text.count("\0") + text.count("\ufffd") > max(64, len(text) / 5)
