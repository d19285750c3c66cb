"""Raw lines and documents become events."""

import logging

from logwarden.errors import InputError
from logwarden.normalize.clock import Clock, now
from logwarden.normalize.document import read_document
from logwarden.normalize.formats import parse_line
from logwarden.normalize.shape import shape_of
from logwarden.records import DAY, Document, Event, Raw

log = logging.getLogger(__name__)


class Skips:
    """Counts the records that could not be read, and names the first few."""

    NAMED = 10

    def __init__(self) -> None:
        self.count = 0

    def add(self, ref: str, reason: object) -> None:
        self.count += 1
        if self.count <= self.NAMED:
            log.warning("Skipped %s: %s.", ref, reason)
        if self.count == self.NAMED:
            log.warning("Further skipped records are counted but not named.")


class Normalizer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._latest_time = now() // DAY * DAY
        self.skips = Skips()
        self.undated = 0

    def normalize(self, batch: list[Raw]) -> list[Event]:
        events = []
        for ref, content in batch:
            try:
                events.append(self._event(ref, content))
            except InputError as error:
                self.skips.add(ref, error)
        return events

    def _event(self, ref: str, content: str | Document) -> Event:
        if isinstance(content, str):
            text, fields = content, parse_line(content)
        else:
            text, fields = read_document(content)
        time = self._clock.read(fields.get("@timestamp"))
        if time is None:  # such as the later lines of a stack trace
            self.undated += 1
        else:
            self._latest_time = time
        return Event(ref, self._latest_time, text, fields, shape_of(fields, text))
