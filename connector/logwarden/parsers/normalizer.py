"""Turns raw lines and documents into events."""

import logging
import re
from collections.abc import Iterable, Sequence
from fnmatch import translate
from pathlib import Path
from typing import NamedTuple, Self

from logwarden.core.addresses import (
    FORWARDED_FOR,
    HOPS,
    Networks,
    client_among,
    is_loopback,
    is_within,
    source_fields,
)
from logwarden.core.clock import Clock, now
from logwarden.core.display import shorten
from logwarden.core.errors import InputError
from logwarden.core.failures import Skips, failure_of
from logwarden.core.places import Places
from logwarden.core.records import DAY, Document, Event, Failure, Fields, Raw
from logwarden.core.settings import FieldMap, Settings
from logwarden.core.shape import shape_of
from logwarden.parsers.attempts import Attempts
from logwarden.parsers.documents import read_document, read_line
from logwarden.parsers.marking import mark_activity
from logwarden.parsers.registry import parse_line

log = logging.getLogger(__name__)

_PROGRAM = re.compile(r'\s*+(?:"([^"]*+)"|(\S*+))')
_ON_WINDOWS = re.compile(
    r"[a-z]:\\|\\\\|.*\.(?:exe|com|bat)$"
    r"|(?:cmd|powershell|reg|wmic|certutil|rundll32|regsvr32|mshta|schtasks|netsh|vssadmin"
    r"|wevtutil|bitsadmin|bcdedit|nltest|net1?|sc|pwsh|auditpol|wbadmin|ntdsutil|%comspec%)$",
    re.IGNORECASE,
)

OVERSIZED = 256_000
"""Longer events are still searched in full, and are also counted and flagged."""


def _program_in(line: str) -> str:
    found = _PROGRAM.match(line)
    return (found and (found[1] or found[2])) or ""


def is_for_windows(line: str) -> bool:
    return any(_ON_WINDOWS.match(_program_in(it)) for it in (line, re.sub('["^]', "", line[:300])))


def complete_process(fields: Fields) -> None:
    program = fields.get("process.executable") or _program_in(fields["process.command_line"])
    os = fields.setdefault("host.os.type", "windows" if _ON_WINDOWS.match(program) else "linux")
    # Sigma's rules test the end of a path, such as /curl or \reg.exe, which a bare name lacks.
    if os != "windows":
        fields["logwarden.image"] = program if program.startswith("/") else f"/{program}"
    elif "process.executable" not in fields:
        fields["logwarden.image"] = f"\\{program}" + ("" if "." in program[-4:] else ".exe")


class ReadCounts(NamedTuple):
    """How many records had each kind of problem."""

    skipped: int = 0
    undated: int = 0
    oversized: int = 0
    unread: tuple[str, ...] = ()
    """The files that could not be read, or for a cluster what is missing and why."""


class Normalizer:
    def __init__(
        self,
        clock: Clock,
        field_maps: Sequence[FieldMap] = (),
        proxies: Networks = (),
        own_networks: Networks = (),
        geoip: Sequence[Path] = (),
    ) -> None:
        self._clock = clock
        self._places = Places(geoip)
        self._proxies = proxies
        self._own_networks = [*own_networks, *proxies]
        self._field_maps = [(refs_of(each.source), each) for each in field_maps]
        self._latest_time = now() // DAY * DAY
        self._latest_ref = ""
        self._attempts = Attempts()
        self._has_named_a_time = False
        self._failures: list[Failure] = []
        self.skips = Skips()
        self.undated = 0
        self.oversized = 0

    @classmethod
    def of(cls, settings: Settings) -> Self:
        clock = Clock(settings.timezone, settings.year)
        return cls(
            clock,
            settings.field_maps,
            settings.trusted_proxies,
            settings.own_networks,
            settings.geoip,
        )

    @property
    def counts(self) -> ReadCounts:
        return ReadCounts(self.skips.count, self.undated, self.oversized)

    def normalize(self, batch: Iterable[Raw]) -> list[Event]:
        events = []
        for ref, content in batch:
            try:
                events.append(self._event(ref, content))
            except InputError as error:
                self.skips.add(ref, error)
            except Exception as error:
                self._failures.append(failure_of(ref, "parsing", error))
        return events

    def take_failures(self) -> list[Failure]:
        failures, self._failures = self._failures, []
        return failures

    def _event(self, ref: str, content: str | Document) -> Event:
        if isinstance(content, str):
            text, fields = content, read_line(content)
        else:
            text, fields = read_document(
                content, self._field_map(ref) if self._field_maps else None
            )
        if HOPS in fields or FORWARDED_FOR in fields:
            self._look_behind_proxies(fields)
        if self._own_networks:
            ends = filter(None, map(fields.get, ("source.ip", "destination.ip")))
            if own := [ip for ip in ends if is_within(ip, self._own_networks)]:
                fields["logwarden.own"] = own
            if is_within(fields.get("source.ip", "::"), self._proxies):
                fields["logwarden.is_proxy"] = True
        if "process.command_line" in fields:
            complete_process(fields)
        if len(text) > OVERSIZED:
            fields["logwarden.oversized"] = True
            self.oversized += 1
        stamp = fields.get("@timestamp")
        time = None if stamp is None else self._clock.read(stamp)
        if time is not None and time < self._latest_time and _is_same_file(ref, self._latest_ref):
            time = self._clock.read_after(stamp, self._latest_time)
        if time is None and "@indexed" in fields:
            time = self._clock.read(fields["@indexed"])
        if time is None and stamp is not None and not isinstance(content, str):
            time = self._time_in_text(ref, stamp, text)
        if time is None:  # such as the later lines of a stack trace
            self.undated += 1
        else:
            self._latest_time, self._latest_ref = time, ref
        if "event.code" in fields:
            self._attempts.count_once(fields, self._latest_time)
        mark_activity(fields)
        if "logwarden.login" in fields:
            self._places.locate(fields)
        return Event(ref, self._latest_time, text, fields, shape_of(fields, text))

    def _look_behind_proxies(self, fields: Fields) -> None:
        """A header beside the address is anyone's to send, so only a named proxy's is believed."""
        hops, peer = fields.get(HOPS), fields.get("source.ip", "")
        if not hops and peer and (is_loopback(peer) or is_within(peer, self._proxies)):
            header = fields[FORWARDED_FOR]
            chain = ",".join(map(str, header)) if type(header) is list else str(header)
            hops = [*chain.replace(",", " ").split(), peer]
        if type(hops) is list and (client := client_among(list(map(str, hops)), self._proxies)):
            fields |= source_fields(client)
            fields.pop(FORWARDED_FOR, None)

    def _field_map(self, ref: str) -> FieldMap | None:
        return next((each for refs, each in self._field_maps if refs.match(ref)), None)

    def _time_in_text(self, ref: str, unreadable: object, text: str) -> int | None:
        if not self._has_named_a_time:
            self._has_named_a_time = True
            log.warning(
                "%s: cannot read the time %r, so the one in the message is used, if it has one. "
                "Export times as ISO 8601.",
                ref,
                shorten(str(unreadable), 40),
            )
        return self._clock.read(parse_line(text).get("@timestamp"))


def _is_same_file(ref: str, other: str) -> bool:
    file = ref.rpartition(":")[0]
    return bool(file) and file == other.rpartition(":")[0]


def refs_of(source: str) -> re.Pattern[str]:
    """References are `index/id` or `folder/file:line`; a data stream's indices start with .ds-."""
    forms = (f"{source}/*", f".ds-{source}-*/*", f"{source}:*", f"*/{source}:*")
    return re.compile("|".join(map(translate, forms)))
