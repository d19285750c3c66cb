"""Matches an event against many conditions at once.

Each field is scanned once for the atoms of all conditions. Only the conditions that
have an atom among the hits are then evaluated, and the result is kept for those hits.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, cached_property, lru_cache, partial
from ipaddress import ip_address, ip_network

from logwarden.core.memo import Memo
from logwarden.core.patterns import PatternFilter, PatternSet, is_literal
from logwarden.core.records import Event, Fields
from logwarden.detect.commands.spellings import spellings_of
from logwarden.detect.sigma.log_sources import ecs_names, value_of
from logwarden.detect.sigma.rules import WHOLE_TEXT, Atom, Condition, atoms_of, negated_atoms_of

Hits = frozenset[int]

_COMMAND_LINES = frozenset(
    name for field in ("CommandLine", "ParentCommandLine") for name in ecs_names(field)
)
_COMPARISONS = {
    "EQ": operator.eq,
    "NEQ": operator.ne,
    "LT": operator.lt,
    "LTE": operator.le,
    "GT": operator.gt,
    "GTE": operator.ge,
}


class Matcher:
    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._numbers: dict[Atom, int] = {}
        self._users: dict[int, list[int]] = defaultdict(list)
        for position, condition in enumerate(conditions):
            for atom in atoms_of(condition):
                self._users[self._numbers.setdefault(atom, len(self._numbers))].append(position)
        self._predicates = [self._compile(condition) for condition in conditions]
        self._true_without_hits = [
            position for position, holds in enumerate(self._predicates) if holds(frozenset())
        ]
        self._decide = lru_cache(maxsize=4096)(self._evaluate)

        by_field: dict[str, dict[Atom, int]] = defaultdict(dict)
        self._references = {a: n for a, n in self._numbers.items() if a.test == "same_as"}
        for atom, number in self._numbers.items():
            if atom not in self._references:
                for name in ecs_names(atom.field) if atom.field else [WHOLE_TEXT]:
                    by_field[name][atom] = number
        # A field often has two names, and an event the same value under both.
        column_of = cache(lambda atoms: Memo(_Column(atoms).hits, 500_000))
        self._columns = {name: column_of(tuple(atoms.items())) for name, atoms in by_field.items()}
        filters = {self._numbers[atom] for each in conditions for atom in negated_atoms_of(each)}
        spelled = cache(
            lambda atoms: Memo(partial(_in_any_spelling, column_of(atoms), filters), 500_000)
        )
        for name in _COMMAND_LINES.intersection(by_field):
            self._columns[name] = spelled(tuple(by_field[name].items()))
        self._keywords = self._columns.pop(WHOLE_TEXT, None)

    def matches(self, event: Event) -> list[int]:
        """The positions of the conditions that hold."""
        fields = event.fields
        hits = [] if self._keywords is None else [*self._keywords[event.text]]
        for name in self._columns.keys() & fields.keys():
            value, column = fields[name], self._columns[name]
            if type(value) is list:
                for each in value:
                    hits += column[str(each)]
            else:
                hits += column[str(value)]
        for atom, number in self._references.items():
            if _same_as(fields, atom.field, *atom.arguments):
                hits.append(number)
        return self._decide(frozenset(hits))

    def _evaluate(self, hits: Hits) -> list[int]:
        candidates = set(self._true_without_hits).union(*(self._users[hit] for hit in hits))
        return sorted(position for position in candidates if self._predicates[position](hits))

    def _compile(self, condition: Condition) -> Callable[[Hits], bool]:
        if isinstance(condition, Atom):
            number = self._numbers[condition]
            return lambda hits: number in hits
        atoms = {self._numbers[each] for each in condition.operands if isinstance(each, Atom)}
        nodes = [self._compile(each) for each in condition.operands if not isinstance(each, Atom)]
        if condition.operator == "and":
            return lambda hits: atoms <= hits and all(holds(hits) for holds in nodes)
        wanted = condition.operator == "or"
        return lambda hits: (
            wanted == (not atoms.isdisjoint(hits) or any(holds(hits) for holds in nodes))
        )


def _in_any_spelling(column: Memo[list[int]], filters: set[int], line: str) -> list[int]:
    """A rule's filters see only the line as written, or one harmless part would excuse the rest."""
    written, *others = spellings_of(line)
    return column[written] + [hit for it in others for hit in column[it] if hit not in filters]


class _Column:
    """The atoms of one field. Its patterns are compiled when an event first has the field."""

    def __init__(self, atoms: Sequence[tuple[Atom, int]]) -> None:
        self._patterns = {n: a.arguments[0] for a, n in atoms if a.test == "regex"}
        self._others = [(a, n) for a, n in atoms if a.test != "regex"]

    @cached_property
    def _searches(self) -> list[tuple[PatternSet | PatternFilter, list[int]]]:
        """Each with the numbers of its atoms."""
        groups: dict[type[PatternSet | PatternFilter], list[int]] = defaultdict(list)
        for number, pattern in self._patterns.items():
            groups[PatternSet if is_literal(pattern) else PatternFilter].append(number)
        return [(kind(self._patterns[n] for n in group), group) for kind, group in groups.items()]

    def hits(self, value: str) -> list[int]:
        found = [number for atom, number in self._others if _holds(atom, value)]
        for search, numbers in self._searches:
            found += map(numbers.__getitem__, search.matches(value))
        return found


def _holds(atom: Atom, value: str) -> bool:
    try:
        match atom.test, *atom.arguments:
            case "cidr", network:
                return ip_address(value) in _network(network)
            case "compare", comparison, number:
                return bool(_COMPARISONS[comparison](float(value), float(number)))
            case "time_part", comparison, number, part:
                moment = datetime.fromisoformat(value)
                actual = (
                    moment.isocalendar().week if part == "WEEK" else getattr(moment, part.lower())
                )
                return bool(_COMPARISONS[comparison](actual, float(number)))
    except ValueError:
        return False
    return atom.test == "exists"


_network = lru_cache(maxsize=None)(ip_network)


def _same_as(fields: Fields, field: str, other: str, before: str, after: str) -> bool:
    value, wanted = value_of(fields, field), value_of(fields, other)
    if value is None or wanted is None:
        return False
    value, wanted = value.lower(), wanted.lower()
    if before:
        return wanted in value if after else value.endswith(wanted)
    return value.startswith(wanted) if after else value == wanted
