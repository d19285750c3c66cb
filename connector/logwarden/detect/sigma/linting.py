"""Finds the log sources and fields in a rule that no event is likely to have."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from logwarden.detect.sigma.liveness import Profile, can_be, fields_in
from logwarden.detect.sigma.rules import Rule
from logwarden.detect.sigma.vocabulary import ECS_SETS, FIELDS, LOG_SOURCES, OTHER_SETS

# How alike two names are, from 0 to 1, when one is a slip of the other, or worth suggesting for it.
_SLIP, _SUGGESTION = 0.88, 0.7
_SLIP_OF_A_WORD = 0.82
# The events of any other category have a known set of fields.
_OPEN_CATEGORIES = {"category:application", "category:database", "category:login"}
_SYSTEMS = {"product:linux", "product:macos", "product:windows"}


class Flaw(NamedTuple):
    text: str
    is_error: bool
    """Whether it is close to a known name. Any other may be right for a site's own events."""
    is_fatal: bool
    """Whether the rule cannot match while it stands."""


class Linter:
    def __init__(self, trusted: Collection[Rule], seen: Iterable[Profile] = ()) -> None:
        """The names in the `trusted` rules, and those that events were `seen` with, are right."""
        self._seen = list(seen)
        self._fields = FIELDS.union(*map(fields_in, trusted))
        self._sources = LOG_SOURCES.union(*(rule.log_source for rule in trusted))
        self._nearest_field = cache(lambda name, cutoff: _nearest(name, self._fields, cutoff))

    def flaws(self, rule: Rule) -> list[Flaw]:
        seen = [each for each in self._seen if rule.log_source <= each.log_sources]
        if not seen and (flaws := list(self._of_log_source(rule))):
            return flaws
        names, flaws = fields_in(rule), []
        for name in sorted(names - self._fields):
            if not any(each.has(name) for each in seen) and (found := self._of_field(name, rule)):
                others = Profile(rule.log_source, frozenset(names - {name}))
                flaws.append(Flaw(*found, is_fatal=not can_be(True, rule.condition, others)))
        return flaws

    def _of_log_source(self, rule: Rule) -> Iterator[Flaw]:
        unknown = dict(label.split(":", 1) for label in sorted(rule.log_source - self._sources))
        for part in ("product", "category", "service"):
            if not (name := unknown.get(part)):
                continue
            known = [it.partition(":")[2] for it in self._sources if it.startswith(f"{part}:")]
            is_listed = part == "category" or (
                part == "service" and "product:windows" in rule.log_source
            )
            meant = _nearest(name, known, _SUGGESTION if is_listed else _SLIP_OF_A_WORD)
            if meant:
                yield Flaw(_unknown(f"log source `{part}: {name}`", meant), True, True)
            else:
                needs = "it matches only a dataset or program of that name"
                yield Flaw(f"unknown log source `{part}: {name}`: {needs}", False, True)
                return  # the other parts may be that dataset's too

    def _of_field(self, name: str, rule: Rule) -> tuple[str, bool] | None:
        """A product's own fields are too many to list, so only a slip is noticed among them."""
        parts = {label.partition(":")[0] for label in rule.log_source - _OPEN_CATEGORIES}
        is_listed = "category" in parts and "service" not in parts
        if _may_be_ecs(name):
            meant = self._nearest_field(name, _SLIP)
            is_slip = _is_slip_at_the_end(name, meant)
            return (_unknown(f"field `{name}`", meant), True) if is_slip else None
        slip = self._nearest_field(name, _SLIP)
        if is_listed:
            meant = slip or self._nearest_field(name, _SUGGESTION)
            is_a_vendors = "." in name and name.partition(".")[0] not in ECS_SETS and not slip
            return _unknown(f"field `{name}`", meant), bool(meant) and not is_a_vendors
        if "." in name and slip and not rule.log_source.isdisjoint(_SYSTEMS):
            return _unknown(f"field `{name}`", slip), True
        if slip and "product:windows" in rule.log_source and _is_slip_of_a_word(name, slip):
            return _unknown(f"field `{name}`", slip), False
        return None


def _may_be_ecs(name: str) -> bool:
    root, second, *_ = (*name.replace("process.parent.", "process.").split("."), "")
    return root in OTHER_SETS or second in ECS_SETS.get(root, ())


def _is_slip_at_the_end(name: str, meant: str) -> bool:
    """ECS repeats whole field sets, so a deep name is doubted only for its last word."""
    (start, _, word), (its_start, _, its_word) = name.rpartition("."), meant.rpartition(".")
    is_a_set = start in ("process.parent", "winlog.event_data")
    return start == its_start and not is_a_set and bool(_nearest(word, [its_word], _SLIP))


def _is_slip_of_a_word(name: str, meant: str) -> bool:
    """Not `NewTargetUserName` for `TargetUserName`, nor another product's `status`."""
    return meant[0].isupper() and name[0] == meant[0] and abs(len(name) - len(meant)) <= 1


def _nearest(name: str, known: Iterable[str], cutoff: float) -> str:
    by_lower = {each.lower(): each for each in sorted(known, reverse=True)}
    return next(map(by_lower.__getitem__, get_close_matches(name.lower(), by_lower, 1, cutoff)), "")


def _unknown(what: str, meant: str) -> str:
    return f"unknown {what}" + (f": did you mean `{meant}`?" if meant else "")
