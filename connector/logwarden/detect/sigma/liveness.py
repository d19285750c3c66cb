"""Which rules can match a source, judged by the log sources and fields that its events have."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from logwarden.core.records import Fields
from logwarden.detect.sigma.log_sources import ecs_names, log_sources, origin_of
from logwarden.detect.sigma.rules import (
    WHOLE_TEXT,
    Atom,
    Condition,
    Correlation,
    Rule,
    RuleSet,
    Step,
    atoms_of,
)


class Profile(NamedTuple):
    """The fields seen on events that have the same log sources."""

    log_sources: frozenset[str]
    fields: frozenset[str]

    def has(self, sigma_name: str) -> bool:
        return sigma_name == WHOLE_TEXT or not self.fields.isdisjoint(ecs_names(sigma_name))


# Any event can gain these, once it is compared with history.
_NOTES = Profile(
    frozenset({"category:behaviour", "category:oversized"}),
    frozenset(f"logwarden.{name}" for name in ("first", "oversized", "reason", "signals")),
)
_ANY_EVENT = Profile(
    _NOTES.log_sources
    | {"category:application", "product:linux", "product:windows"}
    | {"service:syslog", "service:auth"},
    _NOTES.fields
    | {"message", "event.original", "event.code", "process.name"}
    | {"host.name", "user.name", "source.ip"},
)


def can_be(wanted: bool, condition: Condition, profile: Profile) -> bool:
    """A test of a field that is present may go either way. One of an absent field is false."""
    if isinstance(condition, Atom):
        return not wanted or all(map(profile.has, fields_of(condition)))
    if condition.operator == "not":
        return can_be(not wanted, condition.operands[0], profile)
    needed = all if wanted == (condition.operator == "and") else any
    return needed(can_be(wanted, each, profile) for each in condition.operands)


def fields_of(atom: Atom) -> tuple[str, ...]:
    return (atom.field, atom.arguments[0]) if atom.test == "same_as" else (atom.field,)


def missing_fields(condition: Condition, profile: Profile, wanted: bool = True) -> Iterator[str]:
    """The absent fields that keep the condition from holding."""
    if can_be(wanted, condition, profile):
        return
    if isinstance(condition, Atom):
        yield from (name for name in fields_of(condition) if not profile.has(name))
    else:
        for each in condition.operands:
            yield from missing_fields(each, profile, wanted != (condition.operator == "not"))


def fields_in(rule: Rule) -> set[str]:
    return {name for atom in atoms_of(rule.condition) for name in fields_of(atom)} - {WHOLE_TEXT}


def _needed_by(correlation: Correlation, step: Step) -> list[str]:
    """The fields that it groups by, and the one that it measures."""
    is_measured = correlation.kind.startswith(("value_", "speed"))
    return [*step.group_fields, *([correlation.field] if correlation.field and is_measured else [])]


class Liveness:
    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        rules = rule_set.rules.values()
        names = {name for rule in rules for name in fields_in(rule)}
        for each in rule_set.correlations.values():
            names.update(*(_needed_by(each, step) for step in each.steps))
        self._fields = frozenset(ecs for name in names for ecs in ecs_names(name))
        self._log_sources = frozenset[str]().union(*(rule.log_source for rule in rules))
        self._matching = lru_cache(maxsize=1024)(self._rules_matching)
        self.generic = set(self._matching(_ANY_EVENT))
        """Rules that can match anything, such as keywords. They say nothing of a source."""
        self.generic.update(it.detector.id for it in rules if it.log_source & _NOTES.log_sources)
        for id, each in rule_set.correlations.items():
            if all(step.rule_id in self.generic for step in each.steps):
                self.generic.add(id)

    def profile_of(self, fields: Fields) -> Profile:
        """Only what some rule names is kept, because an attacker can choose the rest."""
        return Profile(
            self._log_sources & (log_sources(origin_of(fields)) | _NOTES.log_sources),
            self._fields.intersection(fields) | _NOTES.fields,
        )

    def live(self, profiles: Iterable[Profile]) -> set[str]:
        """The ids of the rules and correlations that such events can complete."""
        matching = {profile: self._matching(profile) for profile in profiles}
        live = set[str]().union(*matching.values())
        for id, correlation in self.rule_set.correlations.items():
            fed = [
                step.rule_id in live
                if step.rule_id in self.rule_set.correlations
                else any(
                    step.rule_id in ids and all(map(profile.has, _needed_by(correlation, step)))
                    for profile, ids in matching.items()
                )
                for step in correlation.steps
            ]
            needed = correlation.threshold if correlation.kind.startswith("temporal") else 1
            if sum(fed) >= needed:
                live.add(id)
        return live

    def why_idle(self, id: str, profiles: list[Profile]) -> str:
        """For a rule that is not live, or a correlation that is not although its rules are."""
        if correlation := self.rule_set.correlations.get(id):
            names = _needed_by(correlation, correlation.steps[0])
            return f"they lack {' or '.join(names)}"
        rule = self.rule_set.rules[id]
        missing = [
            sorted(set(missing_fields(rule.condition, profile)))
            for profile in profiles
            if rule.log_source <= profile.log_sources
        ]
        if not missing:
            return f"none is of {', '.join(sorted(rule.log_source))}"
        fewest = min(missing, key=len)
        return f"they lack {', '.join(fewest)}"

    def _rules_matching(self, profile: Profile) -> frozenset[str]:
        return frozenset(
            id
            for id, rule in self.rule_set.rules.items()
            if rule.log_source <= profile.log_sources and can_be(True, rule.condition, profile)
        )
