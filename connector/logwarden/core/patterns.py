"""Many regular expressions in one pass, in time linear in the text."""

import re
from collections.abc import Iterable

import re2

_DFA_MEMORY = 32 << 20
_LITERAL = re.compile(r"\(\?i?s:\^?(?:\\\W|[^\\.^$*+?|(){}\[\]])*+\$?\)")


def _options() -> re2.Options:
    options = re2.Options()
    options.max_mem = _DFA_MEMORY
    options.log_errors = False
    options.never_capture = True
    return options


class PatternSet:
    """Matches simple patterns all at once, as one automaton."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._set = re2.Set.SearchSet(_options())
        for pattern in patterns:
            self._set.Add(pattern)
        self._set.Compile()

    def matches(self, text: str) -> list[int]:
        """The positions of the patterns that occur in the text, in no particular order."""
        return self._set.Match(text.encode()) or []


class PatternFilter:
    """Matches many patterns with wildcards, whose combined automaton would be too large.

    It looks for their literal parts first, and runs only the patterns that those allow.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self._filter = re2.Filter()
        for pattern in patterns:
            self._filter.Add(pattern, _options())
        self._filter.Compile()

    def matches(self, text: str) -> list[int]:
        return self._filter.Match(text.encode()) or []


def is_literal(pattern: str) -> bool:
    """Whether it is plain text, perhaps anchored. Thousands of those make a small automaton."""
    return bool(_LITERAL.fullmatch(pattern))
