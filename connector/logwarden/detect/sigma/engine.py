"""Runs a rule set on events."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from logwarden.core.records import Event, Finding, stable_id
from logwarden.core.redaction import redacted
from logwarden.detect.findings import entity_key, entity_values, finding_of
from logwarden.detect.other_tools import RULE, under_its_own_name
from logwarden.detect.sigma.log_sources import (
    OriginKey,
    log_sources,
    origin_of,
    value_of,
    values_of,
)
from logwarden.detect.sigma.matcher import Matcher
from logwarden.detect.sigma.rules import Correlation, Rule, RuleSet


class SigmaEngine:
    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self._feeds: dict[str, list[tuple[Correlation, int]]] = defaultdict(list)
        for correlation in rule_set.correlations.values():
            for position, step in enumerate(correlation.steps):
                self._feeds[step.rule_id].append((correlation, position))
        self._matchers: dict[tuple[str, ...], Matcher] = {}
        self._route = lru_cache(maxsize=4096)(self._build_route)

    def matches(self, event: Event) -> list[Rule]:
        rules, matcher = self._route(origin_of(event.fields))
        return [rules[position] for position in matcher.matches(event)] if rules else []

    def findings(self, events: list[Event]) -> Iterator[Finding]:
        for event in events:
            for rule in self.matches(event):
                rule_id = rule.detector.id
                if rule_id not in self.rule_set.silent:
                    finding = replace(finding_of(event, rule_id), fired_at=event.time)
                    is_anothers = rule_id == RULE and "logwarden.tool_alert" in event.fields
                    yield under_its_own_name(finding, event.fields) if is_anothers else finding
                for correlation, step in self._feeds[rule_id]:
                    yield from _correlated(event, correlation, step)

    def passed_on(self, completion: Finding) -> Iterator[Finding]:
        """An event that completes a correlation is a match for those that refer to it."""
        for outer, step in self._feeds[completion.detector]:
            values = entity_values(completion.entity)
            entity = entity_key((name, values[name]) for name in outer.group_by)
            place = {"detector": outer.detector.id, "entity": entity, "step": outer.step_of(step)}
            yield replace(completion, **place, fired_at=None)

    def _build_route(self, origin: OriginKey) -> tuple[list[Rule], Matcher]:
        sources = log_sources(origin)
        rules = [rule for rule in self.rule_set.rules.values() if rule.log_source <= sources]
        ids = tuple(rule.detector.id for rule in rules)
        if ids not in self._matchers:
            self._matchers[ids] = Matcher([rule.condition for rule in rules])
        return rules, self._matchers[ids]


def _correlated(event: Event, correlation: Correlation, step: int) -> Iterator[Finding]:
    """Nothing, for an event that lacks a field which the correlation groups by or measures."""
    fields = correlation.steps[step].group_fields
    group = [value_of(event.fields, name) for name in fields]
    if None in group:
        return
    shown = redacted(event)
    entity = entity_key(
        (name, value if value_of(shown.fields, field) == value else stable_id(value))
        for name, field, value in zip(correlation.group_by, fields, group, strict=True)
    )
    for value in values_of(event.fields, correlation.field) if correlation.field else [""]:
        if not correlation.field or correlation.kind == "value_count" or _is_number(value):
            finding = finding_of(event, correlation.detector.id, entity)
            finding.step = correlation.step_of(step)
            # Only its being distinct matters, and it may be a secret.
            finding.value = stable_id(value) if correlation.kind == "value_count" else value
            yield finding


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
