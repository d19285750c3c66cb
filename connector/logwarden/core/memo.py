"""The cache behind every per-event shortcut."""

from collections.abc import Callable

_ENTRY_OVERHEAD = 200


class Memo[T](dict[str, T]):
    """Remembers a function of text, and starts afresh when it holds about `budget` bytes.

    `lru_cache` counts entries, which is no bound when an attacker chooses their length.
    """

    def __init__(self, compute: Callable[[str], T], budget: int = 8_000_000) -> None:
        self._compute = compute
        self._budget = self._room = budget

    def __missing__(self, text: str) -> T:
        return self.remember(text, self._compute(text))

    def remember(self, text: str, result: T) -> T:
        if self._room < 0:
            self.clear()
            self._room = self._budget
        self._room -= len(text) + _ENTRY_OVERHEAD
        self[text] = result
        return result
