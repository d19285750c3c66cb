"""Decoding untrusted text: the encodings that attacks hide behind, and lenient JSON."""

import html
import json
import re
from binascii import Error, a2b_base64
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

import msgspec

from logwarden.core.patterns import PatternSet

MAX_DEPTH = 4

_ESCAPE = r"\\x[0-9a-fA-F]{2}|[\\%]u[0-9a-fA-F]{4}"
_ENTITY = r"&#[0-9]{1,7};?|&#[xX][0-9a-fA-F]{1,6};?|&[a-zA-Z]{2,8};"
_QUOTED_FOR_SHELL = r"\\[()']"
_RUN = r"[A-Za-z0-9+/]{16,}={0,2}"
# Twelve bytes of ASCII in base64, or eight in hex. Few paths and ids look like either.
_RUN_OF_TEXT = (
    r"(?:[ACDI-Za-f][AC-HQS-Xgi-nwyz0-3][ABEFIJMNQRUVYZcdghklopstwx014589][A-Za-z0-9+/]){4}"
    r"|(?:[2-7][0-9a-fA-F]|0[09aAdD]){8}"
)

# ASCII in over-long UTF-8, such as %c0%ae for a dot, which lax servers accept in paths.
_overlong = re.compile(r"%(?:c|(?:e0|f0%80)%8)([01])%([0-9a-f]{2})", re.IGNORECASE)
_hex = re.compile(r"(?:0x)?((?:[0-9a-fA-F]{2})+)")
_readable = re.compile(rb"[\t\n\r -~]{8,}")


def _decode_url(text: str) -> str:
    return unquote(_overlong.sub(lambda it: chr(int(it[1]) << 6 | int(it[2], 16) & 0x3F), text))


def _decode_escape(escape: str) -> str:
    code = int(escape[2:], 16)
    return escape if 0xD800 <= code <= 0xDFFF else chr(code)


def _decode_run(run: str) -> str:
    """A run that decodes to readable text is that text; any other is an id, and stays."""
    try:
        digits = _hex.fullmatch(run)
        data = bytes.fromhex(digits[1]) if digits else a2b_base64(run + "==")
    except Error:
        return run
    if not data[1::2].strip(b"\0"):  # UTF-16, as PowerShell's -EncodedCommand takes
        data = data[::2]
    data = data.replace(b"\0", b" ")  # auditd separates arguments with NUL
    return data.decode() if _readable.fullmatch(data) and data.strip() else run


def _each(pattern: str, decode: Callable[[str], str]) -> Callable[[str], str]:
    compiled = re.compile(pattern)
    return lambda text: compiled.sub(lambda found: decode(found[0]), text)


_ENCODINGS = [
    (_ESCAPE, _each(_ESCAPE, _decode_escape)),
    (r"%[0-9a-fA-F]{2}", _decode_url),
    (_ENTITY, _each(_ENTITY, html.unescape)),
    (_QUOTED_FOR_SHELL, _each(_QUOTED_FOR_SHELL, lambda quoted: quoted[1])),
    (_RUN_OF_TEXT, _each(_RUN, _decode_run)),
]
_PRESENT = PatternSet(pattern for pattern, _ in _ENCODINGS)


def layers(text: str, depth: int = MAX_DEPTH) -> list[str]:
    """The text, followed by what each round of decoding makes of it."""
    found = [text]
    while (present := _PRESENT.matches(text)) and len(found) <= depth:
        for position in sorted(present):
            decoded = _ENCODINGS[position][1](text)
            if decoded != text:
                break
        else:
            break
        found.append(text := decoded)
    return found


_COLOURS = re.compile(r"\x1b\[[\d;]*+[mK]")


def without_colours(line: str) -> str:
    return _COLOURS.sub("", line) if "\x1b" in line else line


MAX_NESTING = 200

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|/\*.*?(?:\*/|$)|//[^\n]*+|[\[\]{}\ufeff]', re.DOTALL)


def load_json(data: bytes | str) -> Any:
    """A cluster returns each document as it was sent, so one odd document must not lose its page.

    Raises ValueError. NaN and Infinity become null, and what is not Unicode is replaced.
    """
    try:
        return msgspec.json.decode(data)
    except ValueError, RecursionError:
        text = data if isinstance(data, str) else data.decode(errors="replace")
        text = json.dumps(json.loads(_plain(text), strict=False), ensure_ascii=False)
        return json.loads(text.encode(errors="replace"), parse_constant=lambda nan: None)


def _plain(text: str) -> str:
    """Without comments and byte-order marks, and with null for what is nested too deep to parse."""
    parts, position, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        if (first := token[0][0]) == '"':
            continue
        if depth <= MAX_NESTING:
            parts.append(text[position : token.start()])
        if first in "[{":
            depth += 1
            if depth <= MAX_NESTING + 1:
                parts.append(first if depth <= MAX_NESTING else "null")
        elif first in "]}":
            parts.append(first if depth <= MAX_NESTING else "")
            depth -= 1
        position = token.end()
    return "".join([*parts, text[position:]])
