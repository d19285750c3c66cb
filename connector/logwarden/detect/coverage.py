"""For each source: how much is understood, which rules can match it, and what to do if none."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from logwarden.core.attack import TACTICS
from logwarden.core.display import counted, listed
from logwarden.detect.sigma.liveness import Liveness
from logwarden.detect.sources import OTHER_PROGRAMS, Tallies, Tally
from logwarden.parsers.registry import has_parser

NAMED_PROGRAMS = {True: 12, False: 3}
"""How many watched and unwatched programs have a row of their own. The quieter ones share one."""

_SCORED = {"url.original", "process.command_line"}
"""The classifier watches these, whether or not a rule does."""
_HOUSEKEEPING = re.compile(
    r"systemd.*|dbus.*|kernel|cron|crond|anacron|rsyslogd|syslog-ng|networkmanager|dhclient|ntpd"
    r"|chronyd|snapd|cloud-init|avahi-daemon|multipathd|udisksd|polkitd|fwupd.*|" + OTHER_PROGRAMS
)


class Coverage(Struct, frozen=True):
    source: str
    events: int
    understood: int
    rules: int
    watched: bool
    tactics: list[str] = []
    advice: str = ""

    @property
    def share(self) -> str:
        """Rounded down, so that 100% means all."""
        percent = 100 * self.understood // max(self.events, 1)
        return "<1%" if self.understood and not percent else f"{percent}%"


def coverage_of(tallies: Tallies, liveness: Liveness) -> list[Coverage]:
    return in_order(_rows(tallies, liveness))


def in_order(rows: Iterable[Coverage]) -> list[Coverage]:
    """The unwatched sources come first, and then the busiest."""
    return sorted(rows, key=lambda row: (row.watched, -row.events, row.source))


def blind_note(coverage: Iterable[Coverage]) -> str:
    """A sentence that names the unwatched sources, or an empty string."""
    if not (blind := [row for row in coverage if not row.watched]):
        return ""
    events = counted(sum(row.events for row in blind), "event")
    return f"No rule watches {listed([row.source for row in blind])} ({events})."


def _rows(tallies: Tallies, liveness: Liveness) -> Iterator[Coverage]:
    named = dict.fromkeys(NAMED_PROGRAMS, 0)
    sharing: dict[bool, dict[str, Tally]] = {True: {}, False: {}}
    for source, tally in sorted(tallies.by_source.items(), key=lambda it: (-it[1].events, it[0])):
        row = _row(source, tally, liveness, [source])
        is_minor = source == OTHER_PROGRAMS or (not row.watched and _HOUSEKEEPING.fullmatch(source))
        is_program = tally.named_by == "program"
        if is_program and (is_minor or named[row.watched] == NAMED_PROGRAMS[row.watched]):
            sharing[row.watched][source] = tally
        else:
            named[row.watched] += is_program
            yield row
    for watched, programs in sharing.items():
        total = Tally("program")
        for tally in programs.values():
            total.add(tally)
        names, shared_name = list(programs), "other watched programs" if watched else OTHER_PROGRAMS
        if names:
            yield _row(shared_name if names[1:] else names[0], total, liveness, names)


def _row(source: str, tally: Tally, liveness: Liveness, names: list[str]) -> Coverage:
    ids = liveness.live(tally.profiles) - liveness.generic
    rules = [each for each in liveness.rule_set.alerting() if each.id in ids] if ids else []
    tags = {tag for rule in rules for tag in rule.tactics}
    tactics = [name for tag, (_, name) in TACTICS.items() if tag in tags]
    is_scored = any(_SCORED & profile.fields for profile in tally.profiles)
    # A parser would have read its logins, had there been any.
    is_known = tally.named_by == "program" and has_parser(source)
    is_watched = bool(rules or is_scored or (is_known and not _HOUSEKEEPING.fullmatch(source)))
    advice = "" if is_watched else _advice(tally, names)
    return Coverage(source, tally.events, tally.understood, len(rules), is_watched, tactics, advice)


def _advice(tally: Tally, names: list[str]) -> str:
    if tally.understood:
        return "No loaded rule can match it. Try `logwarden rules update`, or write one for it."
    if tally.named_by == "product":
        return "It holds no activity that logwarden knows. If it matters, write a rule for it."
    if tally.named_by == "place":
        return "Ship it through its Elastic integration, or name its fields in `field_maps`."
    if names[1:]:
        return f"If one of {listed(names, 5)} matters, write a rule with it as the `service`."
    return f"If it matters, write a rule with `service: {names[0]}`, or a parser."
