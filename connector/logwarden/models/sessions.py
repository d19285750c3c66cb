"""Which session an event belongs to."""

from collections.abc import Callable

import re2
from msgspec import Struct

from logwarden.errors import UsageError
from logwarden.records import HOUR, SECOND, Event

MAX_EVENTS = 10_000
"""A longer session is judged by its latest events."""


class Sessions(Struct, frozen=True):
    field: str = "session"
    pattern: str | None = None
    """If given, it finds the key in the event's text, and `field` is not used."""
    window_seconds: int | None = None
    """If given, each key starts a new session this often."""
    idle_seconds: int = HOUR // SECOND
    """A session is judged once the source has moved this far past its last event."""

    def key_function(self) -> Callable[[Event], str | None]:
        try:
            pattern = self.pattern and re2.compile(self.pattern)
        except re2.error as error:
            raise UsageError(f"The session pattern is not valid: {error}") from error

        def key_of(event: Event) -> str | None:
            if pattern:
                found = pattern.search(event.text)
                key = found and found[min(1, pattern.groups)]
            else:
                key = event.fields.get(self.field)
            if key is None:
                return None
            if self.window_seconds:
                return f"{key}@{event.time // (self.window_seconds * SECOND)}"
            return str(key)

        return key_of
