"""Reads Sigma rules with pySigma. A rule that cannot run is reported, and the others load."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import re2
import yaml
from sigma import conditions, types
from sigma.collection import SigmaCollection
from sigma.correlations import (
    SigmaCorrelationCondition,
    SigmaCorrelationRule,
    SigmaCorrelationTimespan,
)
from sigma.exceptions import SigmaRuleLocation
from sigma.filters import SigmaFilter
from sigma.rule import SigmaRule

from logwarden.core.attack import tactics_among
from logwarden.core.errors import RuleError
from logwarden.core.records import SECOND, DetectorInfo, Severity, stable_id
from logwarden.detect.sigma.log_sources import ecs_names
from logwarden.detect.sigma.rules import (
    WHOLE_TEXT,
    Atom,
    Condition,
    Correlation,
    FormerRule,
    Node,
    Rule,
    RuleSet,
    Step,
    rule_files,
)
from logwarden.detect.sigma.windows import STATISTICS
from logwarden.parsers.documents import EMPTY

_WILDCARDS = {types.SpecialChars.WILDCARD_MULTI: ".*", types.SpecialChars.WILDCARD_SINGLE: "."}


def condition_of(rule: SigmaRule) -> Condition:
    return Node("or", tuple(_convert(each.parsed) for each in rule.detection.parsed_condition))


def _convert(item: object) -> Condition:
    match item:
        case conditions.ConditionAND():
            return Node("and", tuple(map(_convert, item.args)))
        case conditions.ConditionOR():
            return Node("or", tuple(map(_convert, item.args)))
        case conditions.ConditionNOT():
            return Node("not", tuple(map(_convert, item.args)))
        case conditions.ConditionFieldEqualsValueExpression():
            return _test(item.field, item.value)
        case conditions.ConditionValueExpression():
            return _test(WHOLE_TEXT, item.value)
    raise RuleError("its condition selects nothing")


def _test(field: str, value: types.SigmaType) -> Condition:
    missing = Node("not", (Atom(field, "exists"),))
    match value:
        case types.SigmaExpansion():
            return Node("or", tuple(_test(field, each) for each in value.values))
        case types.SigmaNull():
            names = "|".join(map(re2.escape, ecs_names(field)))
            return Node("and", (missing, Node("not", (Atom(EMPTY, "regex", (f"^(?:{names})$",)),))))
        case types.SigmaExists():
            return Atom(field, "exists") if value.exists else missing
        case types.SigmaString() if field and str(value) in ("", "-"):
            return missing  # normalizing drops these placeholders
        case types.SigmaString():
            return Atom(field, "regex", (_string_pattern(value, anchored=bool(field)),))
        case types.SigmaTimestampPart():
            return _comparison(field, "EQ", value)
        case types.SigmaNumber() | types.SigmaBool():
            return _test(field, types.SigmaString(str(value)))
        case types.SigmaCompareExpression():
            return _comparison(field, value.op.name, value.number)
        case types.SigmaRegularExpression() if not value.contains_placeholder():
            flags = "".join(sorted(value.sigma_to_re_flag[flag] for flag in value.flags))
            return Atom(field, "regex", (f"(?{flags}:{value.regexp.to_plain(regex=False)})",))
        case types.SigmaCIDRExpression():
            return Atom(field, "cidr", (value.cidr,))
        case types.SigmaFieldReference():
            before, after = "*" * value.ends_with, "*" * value.starts_with
            return Atom(field, "same_as", (value.field, before, after))
    raise RuleError(f"the value of {field or 'a keyword'} needs a processing pipeline")


def _comparison(field: str, operator: str, number: types.SigmaNumber) -> Atom:
    if isinstance(number, types.SigmaTimestampPart):
        return Atom(field, "time_part", (operator, str(number), number.timestamp_part.name))
    return Atom(field, "compare", (operator, str(number)))


def _string_pattern(value: types.SigmaString, anchored: bool) -> str:
    parts = []
    for part in value.iter_parts():
        if isinstance(part, types.Placeholder):
            raise RuleError(f"the placeholder %{part.name}% has no value")
        parts.append(re2.escape(part) if isinstance(part, str) else _WILDCARDS[part])
    if anchored:
        parts = ["^", *parts, "$"]
    # Searching does the work of a wildcard at either end, with a far smaller automaton.
    if parts[:2] == ["^", ".*"]:
        del parts[:2]
    if parts[-2:] == [".*", "$"]:
        del parts[-2:]
    flags = "s" if isinstance(value, types.SigmaCasedString) else "is"
    return f"(?{flags}:{''.join(parts)})"


_ACCOUNT = "logwarden.account"
"""The event that completes a correlation brings its account along, if it was logged in."""
_TECHNIQUE = re.compile(r"t\d{4}(\.\d{3})?")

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
                loaded.correlations[_id_of(item)] = _correlation(item, ids, loaded)
                if not item.generate:
                    loaded.silent.update(ids[name] for name in _references(item))
            loaded.former += (
                FormerRule(each["id"], each["title"], each["log_source"], _id_of(item))
                for each in item.custom_attributes.get("replaces", ())
            )
        except _MALFORMED as error:
            loaded.problems.append(f"{item.source}: {item.title}: {_reason(error)}")
    for item in by_id.values():
        if isinstance(item, SigmaCorrelationRule) and item.generate:
            loaded.silent -= {ids.get(name) for name in _references(item)}
        if item.custom_attributes.get("standalone"):
            loaded.silent.discard(_id_of(item))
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
    """The names of the rules that it correlates, and last of the one that cancels them."""
    if not isinstance(rule, SigmaCorrelationRule):
        return []
    names = [each.reference for each in rule.rules or []]
    if cancelling := rule.custom_attributes.get("cancelled_by"):
        names.append(str(cancelling))
    return names


def _referenced_first(by_id: dict[str, Parsed], ids: dict[str, str]) -> Iterator[Parsed]:
    waiting = dict(by_id)

    def visit(rule_id: str) -> Iterator[Parsed]:
        if rule := waiting.pop(rule_id, None):
            for name in _references(rule):
                yield from visit(ids.get(name, ""))
            yield rule

    for rule_id in by_id:
        yield from visit(rule_id)


def _detector(rule: Parsed) -> DetectorInfo:
    tags = [tag.name.lower() for tag in rule.tags if tag.namespace == "attack"]
    level = rule.level.name if rule.level else "MEDIUM"
    return DetectorInfo(
        id=_id_of(rule),
        name=rule.title,
        description=" ".join((rule.description or "").split()),
        severity=Severity.__members__.get(level, Severity.LOW),
        by="sigma",
        tactics=tactics_among(tag.replace("_", "-") for tag in tags),
        techniques=tuple(tag.upper() for tag in tags if _TECHNIQUE.fullmatch(tag)),
        author=rule.author or "",
        links=tuple(map(str, rule.custom_attributes.get("links", ()))),
        escalates_at=int(rule.custom_attributes.get("escalates_at", 0)),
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
    condition, ours = rule.condition, rule.custom_attributes
    kind = ours.get("statistic", rule.type.name.lower())
    if "statistic" in ours and kind not in STATISTICS:
        raise RuleError(f"its statistic must be one of {', '.join(STATISTICS)}")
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
        if inner and (condition.fieldref or not set(group_by) <= {*inner.group_by, _ACCOUNT}):
            raise RuleError(f"it needs a field that {reference} does not group by")
        aliases = {
            alias.alias: name
            for alias in rule.aliases
            for target, name in alias.mapping.items()
            if target.reference == reference
        }
        steps.append(Step(rule_id, tuple(aliases.get(name, name) for name in names)))
    cancelled_by = steps.pop() if ours.get("cancelled_by") else None
    if cancelled_by and cancelled_by.rule_id not in loaded.rules:
        raise RuleError("cancelled_by must name a plain rule")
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
        slowly=_window(**ours["slowly"]) if "slowly" in ours else None,
        cancelled_by=cancelled_by,
        spares_shared_addresses=bool(ours.get("spares_shared_addresses")),
        rare_destination=bool(ours.get("rare_destination")),
    )


def _window(timespan: str, gte: float) -> tuple[int, float]:
    return SigmaCorrelationTimespan(timespan).seconds * SECOND, float(gte)
