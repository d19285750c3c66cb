"""Reading folders of Sigma rules. A rule that cannot run is reported, and the others load."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml
from sigma.collection import SigmaCollection
from sigma.correlations import SigmaCorrelationCondition, SigmaCorrelationRule
from sigma.exceptions import SigmaRuleLocation
from sigma.filters import SigmaFilter
from sigma.rule import SigmaRule

from logwarden.detect.sigma.conditions import condition_of
from logwarden.detect.sigma.correlation import Correlation, Step
from logwarden.detect.sigma.field_names import ecs_names
from logwarden.detect.sigma.files import rule_files
from logwarden.detect.sigma.rules import Rule, RuleSet
from logwarden.errors import RuleError
from logwarden.records import SECOND, Detector, Severity, stable_id

_TECHNIQUE = re.compile(r"t\d{4}(\.\d{3})?")
_TACTIC = re.compile(r"[a-z_-]+")

# pySigma trusts the types of a rule's values, so a mistyped one can fail in any of these ways.
_MALFORMED = (RuleError, ValueError, AttributeError, TypeError, LookupError, RecursionError)

Parsed = SigmaRule | SigmaCorrelationRule


def load_rules(folders: Iterable[Path]) -> RuleSet:
    """Where two rules have one id the later wins, so a user's copy replaces a bundled rule."""
    loaded = RuleSet()
    parsed = [
        item for folder in folders for path in rule_files(folder) for item in _read(path, loaded)
    ]
    filters = [item for item in parsed if isinstance(item, SigmaFilter)]
    by_id = {_id_of(item): item for item in parsed if not isinstance(item, SigmaFilter)}
    ids = {item.name: id for id, item in by_id.items() if item.name} | {id: id for id in by_id}

    for item in _referenced_first(by_id, ids):
        try:
            if isinstance(item, SigmaRule):
                loaded.rules[_id_of(item)] = _rule(item, filters)
            else:
                correlation = loaded.correlations[_id_of(item)] = _correlation(item, ids, loaded)
                if not item.generate:
                    loaded.silent.update(step.rule_id for step in correlation.steps)
        except _MALFORMED as error:
            loaded.problems.append(f"{item.source}: {item.title}: {_reason(error)}")
    for item in by_id.values():
        if isinstance(item, SigmaCorrelationRule) and item.generate:
            loaded.silent -= {ids.get(name) for name in _references(item)}
    return loaded


def _read(path: Path, loaded: RuleSet) -> list[Parsed | SigmaFilter]:
    try:
        documents = list(yaml.load_all(path.read_bytes(), yaml.CSafeLoader))
        if not all(isinstance(document, dict | None) for document in documents):
            raise RuleError("not a Sigma rule")
        collection = SigmaCollection.from_dicts(
            documents,
            source=SigmaRuleLocation(path),
            collect_filters=True,
            resolve_references=False,
        )
    except (OSError, yaml.YAMLError, *_MALFORMED) as error:
        loaded.problems.append(f"{path}: {_reason(error)}")
        return []
    return [*collection.rules, *collection.filters]


def _reason(error: Exception) -> str:
    text = " ".join(str(error).split())
    is_mistyped = isinstance(error, AttributeError | TypeError)
    return f"a value has the wrong type ({text})" if is_mistyped else text


def _id_of(rule: Parsed) -> str:
    return str(rule.id or stable_id(rule.title))


def _references(rule: Parsed) -> list[str]:
    references = rule.rules if isinstance(rule, SigmaCorrelationRule) else None
    return [each.reference for each in references or []]


def _referenced_first(by_id: dict[str, Parsed], ids: dict[str, str]) -> Iterator[Parsed]:
    waiting = dict(by_id)

    def visit(rule_id: str) -> Iterator[Parsed]:
        if rule := waiting.pop(rule_id, None):
            for name in _references(rule):
                yield from visit(ids.get(name, ""))
            yield rule

    for rule_id in by_id:
        yield from visit(rule_id)


def _detector(rule: Parsed) -> Detector:
    tags = [tag.name.lower() for tag in rule.tags if tag.namespace == "attack"]
    level = rule.level.name if rule.level else "MEDIUM"
    return Detector(
        id=_id_of(rule),
        name=rule.title,
        description=" ".join((rule.description or "").split()),
        severity=Severity.__members__.get(level, Severity.LOW),
        by="sigma",
        tactics=tuple(tag.replace("_", "-") for tag in tags if _TACTIC.fullmatch(tag)),
        techniques=tuple(tag.upper() for tag in tags if _TECHNIQUE.fullmatch(tag)),
        author=rule.author or "",
        links=tuple(map(str, rule.custom_attributes.get("links", ()))),
    )


def _rule(rule: SigmaRule, filters: list[SigmaFilter]) -> Rule:
    for each in filters:
        each.apply_on_rule(rule)
    parts = ("category", "product", "service")
    labels = {
        f"{part}:{value}".lower() for part in parts if (value := getattr(rule.logsource, part))
    }
    return Rule(_detector(rule), frozenset(labels), condition_of(rule))


def _correlation(rule: SigmaCorrelationRule, ids: dict[str, str], loaded: RuleSet) -> Correlation:
    condition, kind = rule.condition, rule.type.name.lower()
    if not isinstance(condition, SigmaCorrelationCondition):
        raise RuleError("boolean conditions between correlated rules are not supported")
    if condition.op.name not in ("GT", "GTE", "EQ"):
        raise RuleError("only gt, gte and eq can be decided while late events may still arrive")
    if isinstance(condition.fieldref, list):
        raise RuleError("its condition may name only one field")

    # Alerts about an address are grouped by day; that is told by the entity's first field.
    names = sorted(rule.group_by or [], key=lambda name: ecs_names(name)[0] != "source.ip")
    group_by = tuple(ecs_names(name)[0] for name in names)
    steps = []
    for reference in _references(rule):
        rule_id = ids.get(reference, "")
        inner = loaded.correlations.get(rule_id)
        if not inner and rule_id not in loaded.rules:
            raise RuleError(f"it refers to {reference}, which is missing or cannot run")
        if inner and (condition.fieldref or not set(group_by) <= set(inner.group_by)):
            raise RuleError(f"it needs a field that {reference} does not group by")
        aliases = {
            alias.alias: name
            for alias in rule.aliases
            for target, name in alias.mapping.items()
            if target.reference == reference
        }
        steps.append(Step(rule_id, tuple(aliases.get(name, name) for name in names)))
    return Correlation(
        detector=_detector(rule),
        kind=kind,
        steps=tuple(steps),
        group_by=group_by,
        timespan=rule.timespan.seconds * SECOND,
        threshold=float(len(steps) if kind == "temporal_ordered" else condition.count),
        inclusive=kind == "temporal_ordered" or condition.op.name != "GT",
        field=condition.fieldref,
        percentile=min(99, max(1, condition.percentile or 50)),
    )
