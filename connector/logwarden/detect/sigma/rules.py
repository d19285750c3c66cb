"""Rules as plain data. A condition is a tree of and, or and not over atoms."""

from typing import Literal

from msgspec import Struct

from logwarden.detect.sigma.correlation import Correlation
from logwarden.records import Detector

WHOLE_TEXT = ""
"""The field that keywords search."""


class Atom(Struct, frozen=True, tag=True, array_like=True, cache_hash=True, gc=False):
    """One test of one field."""

    field: str
    test: Literal["regex", "exists", "cidr", "compare", "time_part", "same_as"]
    arguments: tuple[str, ...] = ()


class Node(Struct, frozen=True, tag=True, array_like=True, gc=False):
    operator: Literal["and", "or", "not"]
    operands: tuple[Atom | Node, ...]


Condition = Atom | Node


def atoms_of(condition: Condition) -> set[Atom]:
    if isinstance(condition, Atom):
        return {condition}
    return set().union(*map(atoms_of, condition.operands))


class Rule(Struct, frozen=True):
    detector: Detector
    log_source: frozenset[str]
    condition: Condition


class RuleSet(Struct):
    rules: dict[str, Rule] = {}
    correlations: dict[str, Correlation] = {}
    """Each comes after the correlations that it refers to."""
    silent: set[str] = set()
    """Rules that only feed a correlation, and raise no alert of their own."""
    problems: list[str] = []

    def alerting(self) -> list[Detector]:
        detectors = [rule.detector for rule in self.rules.values()]
        detectors += [correlation.detector for correlation in self.correlations.values()]
        return [detector for detector in detectors if detector.id not in self.silent]
