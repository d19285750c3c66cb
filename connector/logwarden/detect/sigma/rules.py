"""Rules and correlations as plain data. A condition is a tree of and, or and not over atoms."""

import statistics
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from logwarden.core.records import DetectorInfo, Finding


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
    steps: tuple[Step, ...]
    group_by: tuple[str, ...]
    timespan: int
    threshold: float
    inclusive: bool
    """Whether reaching the threshold is enough, or it must be passed."""
    field: str | None = None
    percentile: int = 50

    @property
    def distinct_steps(self) -> int:
        return len(self.steps) if self.kind.startswith("temporal") else 1

    def step_of(self, position: int) -> int:
        """In a count, which rule matched is immaterial, and an event that matches two is one."""
        return position % self.distinct_steps

    def completions(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Of one group's findings, in time order, each one that ends a satisfying window."""
        window = _Window(self)
        for finding in findings:
            window.slide_to(finding)
            measure = window.measure()
            if measure > self.threshold or (self.inclusive and measure == self.threshold):
                yield finding


class _Window:
    def __init__(self, correlation: Correlation) -> None:
        self._rule = correlation
        self._findings: deque[Finding] = deque()
        self._distinct: Counter[str | int] = Counter()
        self._total = 0.0
        # For each step, the latest start of a chain that has come this far in order.
        self._chain_starts: dict[int, int] = {}

    def slide_to(self, newest: Finding) -> None:
        self._findings.append(newest)
        self._count(newest, +1)
        while newest.time - self._findings[0].time > self._rule.timespan:
            self._count(self._findings.popleft(), -1)
        start = self._chain_starts.get(newest.step - 1) if newest.step else newest.time
        if start is not None:
            self._chain_starts[newest.step] = start

    def _count(self, finding: Finding, sign: int) -> None:
        match self._rule.kind:
            case "event_count":
                self._total += sign * finding.weight
            case "value_sum" | "value_avg":
                self._total += sign * float(finding.value)
            case "value_count" | "temporal":
                key = finding.step if self._rule.kind == "temporal" else finding.value
                self._distinct[key] += sign
                if not self._distinct[key]:
                    del self._distinct[key]

    def measure(self) -> float:
        match self._rule.kind:
            case "event_count" | "value_sum":
                return self._total
            case "value_count" | "temporal":
                return len(self._distinct)
            case "value_avg":
                return self._total / len(self._findings)
            case "temporal_ordered":
                newest = self._findings[-1]
                start = self._chain_starts.get(newest.step)
                in_time = start is not None and newest.time - start <= self._rule.timespan
                return newest.step + 1 if in_time else 0
        values = [float(finding.value) for finding in self._findings]
        if len(values) == 1:
            return values[0]
        return statistics.quantiles(values, n=100, method="inclusive")[self._rule.percentile - 1]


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
    detector: DetectorInfo
    log_source: frozenset[str]
    condition: Condition


class RuleSet(Struct):
    rules: dict[str, Rule] = {}
    correlations: dict[str, Correlation] = {}
    """Each comes after the correlations that it refers to."""
    silent: set[str] = set()
    """Rules that only feed a correlation, and raise no alert of their own."""
    problems: list[str] = []

    def alerting(self) -> list[DetectorInfo]:
        detectors = [rule.detector for rule in self.rules.values()]
        detectors += [correlation.detector for correlation in self.correlations.values()]
        return [detector for detector in detectors if detector.id not in self.silent]
