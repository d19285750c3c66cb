"""Turns each event of a session into a step: a short text that similar events share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from drain3.drain import Drain
from msgspec import json

from logwarden.core.display import printable, shorten
from logwarden.core.memo import Memo
from logwarden.core.records import MAX_TEMPLATES, Event
from logwarden.core.redaction import redacted
from logwarden.core.secrets import redact
from logwarden.core.shape import shape_of
from logwarden.research.models.base import Item, events_of

MAX_TEXT = 400
MIN_DISTINCT_WORDS = 4
"""A position in a line that held this many different words is a variable. With fewer, the words are
outcomes, such as "opened" and "closed", which Drain3 alone would merge."""

_ANY, _NUMBER = "<*>", "#"
_WORD_WITH_DIGIT = re.compile(r"""(?<![^\s=,;()\[\]"'])(?=[^\s=,;()\[\]"']*\d)[^\s=,;()\[\]"']+""")
_SEGMENT_WITH_DIGIT = re.compile(r"(?<=/)(?=[^/]*\d)[^/]+")
_FILE = "templates.json"


class Templates:
    """Drain3's templates, frozen at training. A line that matches none is its own step."""

    def __init__(self, templates: Iterable[str]) -> None:
        self._templates = frozenset(templates)
        blanks = {tuple(word == _ANY for word in each.split()) for each in self._templates}
        self._blanks_by_length = defaultdict(list)
        for blank in sorted(blanks, key=lambda blank: (sum(blank), blank)):
            self._blanks_by_length[len(blank)].append(blank)
        self._of_line, self._of_name = Memo(self._match), Memo(safe_text)

    @classmethod
    def mine(cls, items: Sequence[Item]) -> Self:
        lines = Counter(_line_of(event) for event in events_of(items) if not named_steps(event))
        drain, clusters = Drain(sim_th=0.7), defaultdict(list)
        for line, _ in lines.most_common(MAX_TEMPLATES):
            clusters[drain.add_log_message(line)[0].cluster_id].append(line.split())
        templates = []
        for cluster in clusters.values():
            blank = [len(set(words)) >= MIN_DISTINCT_WORDS for words in zip(*cluster, strict=True)]
            templates += [_blanked(words, blank) for words in cluster]
        return cls(templates)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.decode((folder / _FILE).read_bytes(), type=list[str]))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(json.format(json.encode(sorted(self._templates))))

    def steps(self, event: Event) -> list[str]:
        named = [self._of_name[str(name)] for name in named_steps(event)]
        return named or [self._of_line[_line_of(event)]]

    def _match(self, line: str) -> str:
        words = line.split()
        fitted = (_blanked(words, blank) for blank in self._blanks_by_length.get(len(words), ()))
        return next((each for each in fitted if each in self._templates), line)


def safe_text(text: str) -> str:
    return shorten(redact(text[: 10 * MAX_TEXT]), MAX_TEXT)


def quoted(step: str) -> str:
    return f"“{printable(shorten(step, 160))}”"


def named_steps(event: Event) -> list[Any]:
    """The steps that the event's own fields name, such as a Windows event code, if any."""
    fields = event.fields
    if "event.code" in fields:
        return [f"event {fields['event.code']}"]
    if "message" in fields or "url.original" in fields:
        return []
    if "events" in fields:  # a list of one was flattened
        return fields["events"] if type(fields["events"]) is list else [fields["events"]]
    if "event.action" in fields and "process.command_line" not in fields:
        return [f"{fields['event.action']} {fields.get('event.outcome', '')}".strip()]
    return []


def _line_of(event: Event) -> str:
    """The masked line. Unlike `Event.shape` it is not decoded, which can turn ids into letters."""
    mask = _masked_path if "url.original" in event.fields else _masked_words
    event = redacted(event)
    return " ".join(shape_of(event.fields, event.text, mask).split()) or _NUMBER


def _masked_words(text: str) -> str:
    """Also drops the leading time, which would make unrelated lines look alike to Drain3."""
    return _WORD_WITH_DIGIT.sub(_NUMBER, safe_text(text)).lstrip(f"{_NUMBER} ")


def _masked_path(url: str) -> str:
    return _SEGMENT_WITH_DIGIT.sub(_NUMBER, safe_text(url.partition("?")[0]))


def _blanked(words: list[str], blank: Sequence[bool]) -> str:
    return " ".join(_ANY if is_blank else word for word, is_blank in zip(words, blank, strict=True))
