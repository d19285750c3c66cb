"""Counting a failed login once, where a device logs it under several message ids."""

from logwarden.core.records import SECOND, Fields

# Which of these an ASA logs depends on the service and on its settings, so none can be left out.
_OVERLAPPING = frozenset({"113005", "113015", "605004", "611102", "716039"})
_SAME_ATTEMPT = 2 * SECOND
_MAX_ADDRESSES = 10_000


class Attempts:
    def __init__(self) -> None:
        self._latest: dict[str, tuple[str, int]] = {}

    def count_once(self, fields: Fields, time: int) -> None:
        """Takes the outcome off a failure that follows another id's from the same address."""
        code, address = fields.get("event.code"), fields.get("source.ip")
        if code not in _OVERLAPPING or not address or fields.get("event.outcome") != "failure":
            return
        counted_code, counted_time = self._latest.get(address, (code, time))
        if code != counted_code and abs(time - counted_time) <= _SAME_ATTEMPT:
            del fields["event.outcome"]
            return
        if len(self._latest) >= _MAX_ADDRESSES:
            self._latest.clear()
        self._latest[address] = str(code), time
