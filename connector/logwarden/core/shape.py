"""An event's shape: its content with what varies from one occurrence to the next masked."""

import re
from collections.abc import Callable
from functools import partial

from logwarden.core.decoding import layers
from logwarden.core.memo import Memo
from logwarden.core.records import Fields
from logwarden.core.secrets import redact

# A number, or a run of them such as a time, a date or an IPv4 address.
_NUMBERS = re.compile(r"[0-9][0-9.:-]*(?<=[0-9])")


_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_MASKED = Memo(partial(_NUMBERS.sub, "0"))


def mask(text: str) -> str:
    """Decodes the text and masks its numbers. Zeroing digits first makes the cache hit."""
    return _MASKED[layers(text)[-1].encode().translate(_ZEROS).decode()]


def mask_with_secrets(text: str) -> str:
    """Secrets go first: with its digits masked, a key would no longer be recognized."""
    return mask(redact(text[:4000]))


def shape_of(fields: Fields, text: str, mask: Callable[[str], str] = mask) -> str:
    """Outcomes, status codes and event codes stay, and encodings are undone rather than erased."""
    if action := fields.get("logwarden.action"):
        parts = (fields.get(name) for name in ("event.outcome", "process.command_line"))
        said = " ".join(filter(None, [str(action), *parts]))
        return f"{fields.get('event.dataset', 'audit')}: {mask(said)}"
    if url := fields.get("url.original"):
        method = fields.get("http.request.method", "-")
        return f"{method} {fields.get('http.response.status_code', '-')} {mask(url)}"
    content = mask(fields.get("process.command_line") or fields.get("message") or text)
    origin = fields.get("event.code") or fields.get("process.name")
    return f"{origin}: {content}" if origin else content
