"""The earliest event of each kind, so that the state is asked about a kind only once in a while."""

import time
from collections.abc import Hashable, Iterable

from logwarden.normalize.clock import END_OF_TIME
from logwarden.records import Event

MAX_KINDS = 30_000
MEMORY_SECONDS = 600
"""After this a kind is reported again, which tells the state that it is still in use."""


class Firsts[Kind: Hashable]:
    def __init__(self) -> None:
        self._times: dict[Kind, int] = {}
        self._began = time.monotonic()

    def among(self, sightings: Iterable[tuple[Kind, Event]]) -> dict[Kind, Event]:
        """An event that is read again is reported again, as its transaction may have failed."""
        if len(self._times) > MAX_KINDS or time.monotonic() - self._began > MEMORY_SECONDS:
            self._times, self._began = {}, time.monotonic()
        times, found = self._times, dict[Kind, Event]()
        for kind, event in sightings:
            known = times.get(kind, END_OF_TIME)
            if event.time < known or (event.time == known and kind not in found):
                times[kind], found[kind] = event.time, event
        return found
