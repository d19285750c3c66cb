"""Exceptions: activity that the team has decided not to be alerted about."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from fnmatch import fnmatchcase
from functools import cached_property
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    Field,
    RootModel,
    field_validator,
    model_validator,
)

from logwarden.core.clock import as_datetime, now
from logwarden.core.errors import UsageError
from logwarden.core.records import CANCELLING, DetectorInfo, Event, Fields, Finding, stable_id
from logwarden.core.settings import Network, Section, explained_faults, read_yaml
from logwarden.detect.findings import entity_values
from logwarden.detect.other_tools import RULE, tool_of
from logwarden.detect.sigma.log_sources import log_sources, origin_of
from logwarden.detect.sigma.rules import RuleSet
from logwarden.enrich.templates import fits_template

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")

Text = Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]


class ExceptionRule(Section):
    """Hides the findings that meet all of its conditions."""

    reason: Text
    expires: date | None = None
    rule: Text | None = None
    tool: Text | None = None
    ip: Network | None = None
    host: Text | None = None
    user: Text | None = None
    destination: Text | None = None
    template: Text | None = None

    @field_validator("expires", mode="before")
    @classmethod
    def _is_an_iso_date(cls, value: object) -> object:
        if not isinstance(value, date | None) and not _ISO_DATE.fullmatch(str(value)):
            raise ValueError("write the date like 2027-06-30")
        return value

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if not self.model_dump(exclude={"reason", "expires"}, exclude_none=True):
            names = "rule, tool, ip, host, user, destination or template"
            raise ValueError(f"give a {names}, or it hides everything")
        return self

    @cached_property
    def id(self) -> str:
        conditions = self.rule, self.ip, self.host, self.user, self.template
        return "exception-" + stable_id(
            *conditions, *filter(None, [self.tool, self.destination and f"to {self.destination}"])
        )

    @property
    def is_expired(self) -> bool:
        return self.expires is not None and self.expires < as_datetime(now()).date()

    def names(self, finding: Finding) -> bool:
        """Whether its rule is the name that another tool gave the alert."""
        name = entity_values(finding.entity).get("name", "") if finding.detector == RULE else ""
        return name.lower() == (self.rule or "").lower()

    def covers(self, finding: Finding, event: Event) -> bool:
        return (
            (not self.ip or (bool(finding.ip) and ip_address(finding.ip) in self.ip))
            and (not self.host or fnmatchcase(finding.host.lower(), self.host.lower()))
            and (not self.user or fnmatchcase(finding.user.lower(), self.user.lower()))
            and (not self.tool or fnmatchcase(tool_of(event.fields), self.tool.lower()))
            and (not self.destination or _goes_to(self.destination.lower(), event.fields))
            and (not self.template or fits_template(event, self.template))
        )


def _goes_to(destination: str, fields: Fields) -> bool:
    """`destination` is an address, a network, or a pattern for a domain."""
    try:
        network = ip_network(destination, strict=False)
    except ValueError:
        names = map(fields.get, ("logwarden.domain", "dns.question.name", "destination.domain"))
        return any(fnmatchcase(str(name).lower(), destination) for name in names if name)
    return "destination.ip" in fields and ip_address(fields["destination.ip"]) in network


def load_exceptions(path: Path | None) -> list[ExceptionRule]:
    if path is None:
        return []
    entries = read_yaml(path) or []
    if not isinstance(entries, list):
        raise UsageError(f"{path} must hold a list, each entry starting with `- reason:`.")
    with explained_faults(f"The exceptions in {path} are wrong:"):
        return RootModel[list[ExceptionRule]].model_validate(entries).root


class ExceptionFilter:
    def __init__(
        self, exceptions: list[ExceptionRule], detectors: Iterable[DetectorInfo], rule_set: RuleSet
    ) -> None:
        self._exceptions = exceptions
        # By a rule's id or title: the rules that it stands for, and to which log source if not all.
        named: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for id, *names in ((each.id, each.id, each.name) for each in detectors):
            for name in names:
                named[name.lower()].append((id, ""))
        for former in rule_set.former:
            for name in (former.id, former.title):
                named[name.lower()].append((former.successor, former.log_source))
        self.unknown_rules = [
            e.rule for e in exceptions if e.rule and not e.tool and e.rule.lower() not in named
        ]
        self._scopes = [
            _scope(named.get(each.rule.lower(), []), rule_set) if each.rule else None
            for each in exceptions
        ]

    def apply(self, findings: list[Finding], events: list[Event]) -> list[Finding]:
        """A hidden finding is filed under its exception, which gives the hit count."""
        scoped = zip(self._exceptions, self._scopes, strict=True)
        active = [(exception, scope) for exception, scope in scoped if not exception.is_expired]
        if not (active and findings):
            return findings
        by_ref = {event.ref: event for event in events}
        for finding in findings:
            if finding.step == CANCELLING:
                continue
            event = by_ref[finding.ref]
            for exception, scope in active:
                in_scope = (
                    scope is None or _is_in(scope, finding, event) or exception.names(finding)
                )
                if in_scope and exception.covers(finding, event):
                    finding.detector, finding.entity = exception.id, finding.detector
                    finding.fired_at = finding.kind_id = None
                    finding.text, finding.step = "", 0
                    break
        return findings


def _scope(rules: list[tuple[str, str]], rule_set: RuleSet) -> dict[str, str]:
    """Each detector with the log source that it is limited to. No limit outranks a limit."""
    ordered = sorted(rules, key=lambda rule: not rule[1])
    return {part: source for id, source in ordered for part in _with_parts(id, rule_set)}


def _is_in(scope: dict[str, str], finding: Finding, event: Event) -> bool:
    source = scope.get(finding.detector)
    return source == "" or (source is not None and source in log_sources(origin_of(event.fields)))


def _with_parts(detector_id: str, rule_set: RuleSet) -> set[str]:
    """A rule, and the correlations that exist only to feed it."""
    correlation = rule_set.correlations.get(detector_id)
    steps = correlation.steps if correlation else ()
    parts = rule_set.silent.intersection(step.rule_id for step in steps)
    return {detector_id}.union(*(_with_parts(part, rule_set) for part in parts))
