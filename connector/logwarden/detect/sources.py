"""Counts events by their source, and notes what rules would find in each source's events."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from operator import itemgetter
from typing import Literal

from msgspec import Struct

from logwarden.core.display import shorten
from logwarden.core.records import Event, Fields
from logwarden.detect.other_tools import is_tool_alert
from logwarden.detect.sigma.liveness import Liveness, Profile
from logwarden.detect.sigma.log_sources import ORIGIN_FIELDS

MAX_SOURCES = 300
"""Of each kind, so that forged program names crowd out no product."""
MAX_NAME = 120
OTHER_PROGRAMS, OTHER_SOURCES = "other programs", "other sources"

# Events that have the same field names, and agree in these, are alike to this module.
_TELLING = (*ORIGIN_FIELDS, "event.module", "event.kind", "event.category")
_OF_AN_ACTIVITY = (
    *("process.command_line", "process.executable", "url.original", "dns.question.name"),
    *("logwarden.login", "logwarden.action"),
)
# What the stateful half adds to another tool's alert.
_OF_AN_ALERT = {"rule.name": ""} | {
    f"logwarden.{note}": "" for note in ("tool_alert", "tactic", "target", "earlier_hours")
}
# .ds-logs-shop-default-2026.03.01-000004    or    filebeat-8.17.0-2026.03.01
_ROLLED_OVER = re.compile(r"^\.ds-|-\d{4}[.-]\d\d(?:[.-]\d\d)?(?:-\d{6})?$|-\d{6}$")


type NamedBy = Literal["product", "program", "place"]


class Tally(Struct):
    named_by: NamedBy
    events: int = 0
    understood: int = 0
    profiles: list[Profile] = []

    def add(self, other: Tally) -> None:
        self.events += other.events
        self.understood += other.understood
        fields = dict(self.profiles)
        for log_sources, names in other.profiles:
            fields[log_sources] = fields.get(log_sources, names) | names
        self.profiles = list(map(Profile._make, fields.items()))


class Tallies(Struct):
    by_source: dict[str, Tally] = {}

    def add(self, source: str, tally: Tally) -> None:
        if source not in (known := self.by_source):
            is_full = len(known) >= MAX_SOURCES and (
                sum(each.named_by == tally.named_by for each in known.values()) >= MAX_SOURCES
            )
            if is_full:
                source = OTHER_PROGRAMS if tally.named_by == "program" else OTHER_SOURCES
            known.setdefault(source, Tally(tally.named_by))
        known[source].add(tally)

    def update(self, other: Tallies) -> None:
        for source, tally in other.by_source.items():
            self.add(source, tally)

    @property
    def profiles(self) -> list[Profile]:
        return [profile for tally in self.by_source.values() for profile in tally.profiles]


def count_sources(events: list[Event], liveness: Liveness) -> Tallies:
    tallies = Tallies()
    for alike in _grouped(events):
        fields, is_alert = alike[0].fields, is_tool_alert(alike[0])
        if is_alert:
            fields = fields | _OF_AN_ALERT
        is_understood, profiles = is_alert or has_activity(fields), [liveness.profile_of(fields)]
        for named_by, source, count in _sources(alike):
            tally = Tally(named_by, count, count * is_understood, profiles)
            tallies.add(shorten(source, MAX_NAME), tally)
    return tallies


def count_as_understood(events: list[Event], liveness: Liveness) -> Tallies:
    """For events that were counted before they could be read."""
    tallies = count_sources(events, liveness)
    for tally in tallies.by_source.values():
        tally.events = 0
    return tallies


def has_activity(fields: Fields) -> bool:
    """Whether it is a login, process, web request, connection, DNS query or change."""
    category = str(fields.get("event.category"))
    return (
        ("authentication" in category and "event.outcome" in fields)
        or not fields.keys().isdisjoint(_OF_AN_ACTIVITY)
        or ("process" in category and "winlog.channel" in fields)  # such as a PowerShell script
        or ("source.ip" in fields and "destination.ip" in fields)
        or "iam" in category
        or ("event.action" in fields and "configuration" in category)
    )


def _grouped(events: list[Event]) -> Iterator[list[Event]]:
    """A batch has few kinds of event, so each kind is examined once."""
    by_names: dict[tuple[str, ...], list[Event]] = defaultdict(list)
    for event in events:
        by_names[tuple(event.fields)].append(event)
    for group in by_names.values():
        if not (names := [name for name in _TELLING if name in group[0].fields]):
            yield group
            continue
        values_of = itemgetter(*names)
        by_values: dict[Hashable, list[Event]] = defaultdict(list)
        for event in group:
            try:
                by_values[values_of(event.fields)].append(event)
            except TypeError:  # one of them is a list
                by_values[repr(values_of(event.fields))].append(event)
        yield from by_values.values()


def _sources(alike: list[Event]) -> list[tuple[NamedBy, str, int]]:
    if product := _product_of(alike[0].fields):
        return [("product", product, len(alike))]
    if program := _program_of(alike[0].fields):
        return [("program", program, len(alike))]
    return [("place", *counted) for counted in _by_place(alike)]


def _product_of(fields: Fields) -> str:
    if named := fields.get("event.dataset") or fields.get("event.module"):
        return str(named)
    if channel := fields.get("winlog.channel"):
        return f"Windows {channel.removeprefix('Microsoft-Windows-').removeprefix('Windows ')}"
    return "web access" if "url.original" in fields and "http.request.method" in fields else ""


def _program_of(fields: Fields) -> str:
    """Of a syslog message. Postfix and others log as `postfix/smtpd`."""
    name: str = fields.get("process.name", "") if "message" in fields else ""
    return (name.rpartition("/")[2] if name[:1] == "/" else name.partition("/")[0]).lower()


def _by_place(events: list[Event]) -> list[tuple[str, int]]:
    """By file or index, for events that do not say what logged them."""
    if "@indexed" not in events[0].fields:
        paths = Counter([event.ref.rpartition(":")[0] or event.ref for event in events])
        return [(path.rpartition("/")[2], count) for path, count in paths.items()]
    indices = Counter([event.ref.partition("/")[0] for event in events])
    return [(_ROLLED_OVER.sub("", index), count) for index, count in indices.items()]
