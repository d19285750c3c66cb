"""JSON as log shippers write it and clusters store it.

A cluster returns each document as it was sent, so one odd document must not cost us its page.
"""

import json
import re
from typing import Any

import msgspec

MAX_NESTING = 200

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|/\*.*?(?:\*/|$)|//[^\n]*+|[\[\]{}\ufeff]', re.DOTALL)


def loads(data: bytes | str) -> Any:
    """Raises ValueError. NaN and Infinity become null, and what is not Unicode is replaced."""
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
