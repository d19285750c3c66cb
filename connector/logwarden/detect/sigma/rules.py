"""Rules and correlations as plain data. A condition is a tree of and, or and not over atoms."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from logwarden.core.records import DetectorInfo


def rule_files(folder: Path) -> list[Path]:
    if (folder / "rules/windows").is_dir() and (folder / "deprecated").is_dir():
        # SigmaHQ's repository also holds retired rules, hunting queries and test data.
        return rule_files(folder / "rules") + rule_files(folder / "rules-emerging-threats")
    visible = (
        path
        for path in folder.rglob("*")
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    return sorted(path for path in visible if path.suffix.lower() in (".yml", ".yaml"))


@dataclass(frozen=True)
class Step:
    """One of the rules that a correlation refers to."""

    rule_id: str
    group_fields: tuple[str, ...]
    """This rule's own names for the correlation's `group_by`."""


@dataclass(frozen=True)
class Correlation:
    detector: DetectorInfo
    kind: str
    """One of Sigma's types, or a statistic of ours."""
    steps: tuple[Step, ...]
    group_by: tuple[str, ...]
    timespan: int
    threshold: float
    inclusive: bool
    """Whether reaching the threshold is enough, or it must be passed."""
    field: str | None = None
    percentile: int = 50
    slowly: tuple[int, float] | None = None
    """A longer timespan and its threshold, which also satisfy the rule."""
    cancelled_by: Step | None = None
    """Its matches cancel the earlier ones that have the same `field`, or without a field, all."""
    spares_shared_addresses: bool = False
    """Whether `slowly` leaves out an address that several accounts log in from, as an office's."""
    rare_destination: bool = False
    """Whether it applies only to a destination that is new, and that few machines contact."""

    @property
    def distinct_steps(self) -> int:
        return len(self.steps) if self.kind.startswith(("temporal", "speed")) else 1

    @property
    def windows(self) -> list[tuple[int, float]]:
        """Each timespan with its threshold, the shortest first."""
        return [(self.timespan, self.threshold), *filter(None, [self.slowly])]

    @property
    def reach(self) -> int:
        return self.windows[-1][0]

    @property
    def least_events(self) -> int:
        """No window with fewer can satisfy it."""
        counts = self.kind.endswith("count") or self.kind.startswith("temporal")
        return int(min(threshold for _, threshold in self.windows)) if counts else 0

    def step_of(self, position: int) -> int:
        """In a count, which rule matched is immaterial, and an event that matches two is one."""
        return position % self.distinct_steps


class FormerRule(Struct, frozen=True):
    """A rule for one product that a general one has replaced. Exceptions may still name it."""

    id: str
    title: str
    log_source: str
    successor: str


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


def negated_atoms_of(condition: Condition) -> set[Atom]:
    if isinstance(condition, Atom):
        return set()
    find = atoms_of if condition.operator == "not" else negated_atoms_of
    return set().union(*map(find, condition.operands))


class Rule(Struct, frozen=True):
    detector: DetectorInfo
    log_source: frozenset[str]
    condition: Condition


class RuleSet(Struct):
    rules: dict[str, Rule] = {}
    correlations: dict[str, Correlation] = {}
    """Each comes after the correlations that it refers to."""
    silent: set[str] = set()
    """Rules that only feed a correlation, and raise no alert of their own."""
    former: list[FormerRule] = []
    problems: list[str] = []

    def alerting(self) -> list[DetectorInfo]:
        detectors = [rule.detector for rule in self.rules.values()]
        detectors += [correlation.detector for correlation in self.correlations.values()]
        return [detector for detector in detectors if detector.id not in self.silent]
