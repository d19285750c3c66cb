"""Runs a rule set on events."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from logwarden.core.records import CANCELLING, Event, Finding, stable_id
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
from logwarden.detect.sigma.rules import Correlation, Rule, RuleSet, Step

_PLACE = re.compile(r"[A-Z]{0,2}(?: -?\d{1,3}\.\d){0,2}")


class SigmaEngine:
    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self._feeds: dict[str, list[tuple[Correlation, Step, int]]] = defaultdict(list)
        for each in rule_set.correlations.values():
            for position, step in enumerate(each.steps):
                self._feeds[step.rule_id].append((each, step, each.step_of(position)))
            if last := each.cancelled_by:
                self._feeds[last.rule_id].append((each, last, CANCELLING))
        self._matchers: dict[tuple[str, ...], Matcher] = {}
        self._route = lru_cache(maxsize=4096)(self._build_route)

    def matches(self, event: Event) -> list[Rule]:
        rules, matcher = self._route(origin_of(event.fields))
        return [rules[position] for position in matcher.matches(event)] if rules else []

    def findings(self, events: list[Event]) -> Iterator[Finding]:
        for event in events:
            if rules := self.matches(event):
                yield from self._findings_of(event, rules)

    def _findings_of(self, event: Event, rules: list[Rule]) -> Iterator[Finding]:
        shown = redacted(event)
        common = finding_of(shown, "", is_redacted=True)
        for rule in rules:
            rule_id = rule.detector.id
            if rule_id not in self.rule_set.silent:
                finding = replace(common, detector=rule_id, fired_at=event.time)
                is_anothers = rule_id == RULE and "logwarden.tool_alert" in event.fields
                yield under_its_own_name(finding, event.fields) if is_anothers else finding
            for correlation, step, number in self._feeds[rule_id]:
                if (entity := _entity(correlation, step, event, shown)) is not None:
                    place = {"detector": correlation.detector.id, "entity": entity, "step": number}
                    if number == CANCELLING:
                        place |= {"text": "", "traces": ""}
                    for value in _measured(correlation, event):
                        yield replace(common, **place, value=value)

    def passed_on(self, completion: Finding) -> Iterator[Finding]:
        """An event that completes a correlation is a match for those that refer to it."""
        for outer, _, number in self._feeds[completion.detector]:
            values = entity_values(completion.traces) | entity_values(completion.entity)
            if values.keys() >= set(outer.group_by):
                entity = entity_key((name, values[name]) for name in outer.group_by)
                place = {"detector": outer.detector.id, "entity": entity, "step": number}
                yield replace(completion, **place, fired_at=None, value="")

    def _build_route(self, origin: OriginKey) -> tuple[list[Rule], Matcher]:
        sources = log_sources(origin)
        rules = [rule for rule in self.rule_set.rules.values() if rule.log_source <= sources]
        ids = tuple(rule.detector.id for rule in rules)
        if ids not in self._matchers:
            self._matchers[ids] = Matcher([rule.condition for rule in rules])
        return rules, self._matchers[ids]


def _entity(correlation: Correlation, step: Step, event: Event, shown: Event) -> str | None:
    """None, for an event that lacks a field which the correlation groups by."""
    pairs = []
    for name, field in zip(correlation.group_by, step.group_fields, strict=True):
        if (value := value_of(event.fields, field)) is None:
            return None
        is_a_secret = shown is not event and value_of(shown.fields, field) != value
        pairs.append((name, stable_id(value) if is_a_secret else value))
    return entity_key(pairs)


def _measured(correlation: Correlation, event: Event) -> Iterable[str]:
    """Where only a value's being distinct matters it is hashed, since it may be a secret."""
    values = values_of(event.fields, correlation.field) if correlation.field else []
    match correlation.kind:
        case "value_count":
            return map(stable_id, values)
        case "speed":
            return filter(_PLACE.fullmatch, values)
        case kind if kind.startswith("value_"):
            return filter(_is_number, values)
    return [stable_id(values[0]) if values else ""]


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
