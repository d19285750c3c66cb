"""JSON as log shippers write it. NaN and Infinity are read as null."""

import json
from typing import Any

import msgspec


def loads(data: bytes | str) -> Any:
    """Raises ValueError, or RecursionError for absurd nesting."""
    try:
        return msgspec.json.decode(data)
    except msgspec.DecodeError:
        # Clusters store half of a surrogate pair, which msgspec and SQLite both refuse.
        # One such document must not cost us the page that it is on.
        text = json.dumps(json.loads(data, strict=False), ensure_ascii=False)
        return json.loads(text.encode(errors="replace"), parse_constant=lambda nan: None)
