"""Login lines that no parser knows, read by patterns that the LLM proposed or the user wrote."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import re2
import yaml
from pydantic import RootModel, model_validator

from logwarden.core.addresses import source_fields
from logwarden.core.memo import Memo
from logwarden.core.records import Event, Fields
from logwarden.core.settings import Section, Settings, explained_faults, read_yaml
from logwarden.parsers.marking import mark_activity
from logwarden.parsers.registry import has_parser

MAX_LINE = 500

Meaning = Literal["failure", "success", "other"]

_IN_WORDS = {"failure": "a failed login", "success": "a login", "other": "no login"}
_SLOTS = {
    "<address>": r"(?P<address>[0-9a-fA-F.:]+)",
    "<account>": r"(?P<account>\S*)",
    "<*>": r"\S*",
}
_SLOT = re.compile(f"({'|'.join(map(re.escape, _SLOTS))})")
_LOGIN_WORDS = re.compile(
    r"(?i)log(?:ged|ging)?.?[io]n\b|sign(?:ed)?.?in\b|\bauth\b|authenti|authori[sz]ation|passw"
    r"|credential|(?:unknown|invalid|no such|bad) user|anmeld|connexion|inicio de sesi"
)
_speaks_of_a_login = Memo(lambda shape: bool(_LOGIN_WORDS.search(shape)), budget=2_000_000)
_PARSED = frozenset({"logwarden.login", "logwarden.action", "url.original", "process.command_line"})
_HEADING = """\
# How logwarden reads login lines that it has no parser for. It only appends to this file.
# Correct an entry's pattern or meaning (failure, success or other), then set confirmed to true.
"""


class Reading(Section):
    program: str = ""
    pattern: str
    meaning: Meaning
    read_by: str = "the user"
    confirmed: bool = False

    @model_validator(mode="after")
    def _has_each_slot_once(self) -> Self:
        if self.pattern.count("<address>") > 1 or self.pattern.count("<account>") > 1:
            raise ValueError("write <address> and <account> once each, and <*> for a repeat")
        return self

    def slots_in(self, fields: Fields) -> dict[str, str] | None:
        if fields.get("process.name", "") != self.program:
            return None
        found = self._regex.fullmatch(" ".join(fields["message"].split()))
        return dict(found.groupdict()) if found else None

    @property
    def summary(self) -> str:
        doubt = "" if self.confirmed else ", unconfirmed"
        return f"read as {_IN_WORDS[self.meaning]} by {self.read_by}{doubt}"

    @cached_property
    def _regex(self) -> Any:
        parts = _SLOT.split(" ".join(self.pattern.split()))
        return re2.compile("".join(_SLOTS.get(part) or re2.escape(part) for part in parts))


def may_be_a_login(event: Event) -> bool:
    """Whether no parser has read the line, and it speaks of logging in."""
    fields = event.fields
    return (
        _speaks_of_a_login[event.shape]
        and _PARSED.isdisjoint(fields)
        and 0 < len(fields.get("message", "")) <= MAX_LINE
        and not ("event.kind" in fields and "rule.name" in fields)
        and "winlog.channel" not in fields
        and not fields["message"].startswith("pam_")
        and not has_parser(fields.get("process.name", ""))
    )


class Readings:
    def __init__(self, settings: Settings) -> None:
        """With the LLM turned off, only the confirmed ones apply."""
        self.path = settings.state_dir / "login_lines.yml"
        known = (it for it in _load(self.path) if it.confirmed or settings.ollama.enabled)
        self.all = sorted(known, key=lambda reading: not reading.confirmed)

    def of(self, event: Event) -> Reading | None:
        return next((it for it in self.all if it.slots_in(event.fields) is not None), None)

    def apply(self, event: Event) -> Reading | None:
        """Gives the event the fields of a login, if the first pattern that fits says it is one."""
        if (reading := self.of(event)) and reading.meaning != "other":
            _fill_in(event.fields, reading, reading.slots_in(event.fields) or {})
        return reading

    def apply_to_all(self, events: Iterable[Event]) -> list[Event]:
        """Returns the lines that may be logins, and that no pattern fits."""
        return [event for event in events if may_be_a_login(event) and not self.apply(event)]

    def add(self, reading: Reading) -> None:
        self.all.append(reading)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry = yaml.safe_dump([reading.model_dump()], sort_keys=False, width=1000)
        with self.path.open("a", encoding="utf-8") as file:
            file.write(f"{'' if file.tell() else _HEADING}\n{entry}")


def _load(path: Path) -> list[Reading]:
    entries = read_yaml(path) if path.is_file() else None
    with explained_faults(f"The entries in {path} are wrong:"):
        return RootModel[list[Reading]].model_validate(entries or []).root


def _fill_in(fields: Fields, reading: Reading, slots: dict[str, str]) -> None:
    if address := slots.get("address"):
        fields |= source_fields(address)
    if account := slots.get("account"):
        fields["user.name"] = account
    fields |= {"event.category": "authentication", "event.outcome": reading.meaning}
    fields["logwarden.reading"] = "confirmed" if reading.confirmed else "unconfirmed"
    fields["logwarden.reason"] = f"the line was {reading.summary}"
    mark_activity(fields)
