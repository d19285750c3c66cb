"""From pySigma's condition tree to ours."""

import re2
from sigma import conditions, types
from sigma.rule import SigmaRule

from logwarden.detect.sigma.rules import WHOLE_TEXT, Atom, Condition, Node
from logwarden.errors import RuleError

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
            return missing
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
