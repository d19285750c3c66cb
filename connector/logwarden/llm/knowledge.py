"""What the site's analysts know: their notes, and the events that they have labelled."""

import re
from collections.abc import Iterable
from heapq import nlargest
from typing import NamedTuple

from logwarden.core.display import shorten
from logwarden.core.records import Event, stable_id
from logwarden.core.secrets import redact
from logwarden.core.settings import OllamaSettings, PromptExample
from logwarden.llm.samples import ENTITIES, Sample

SHOWN = 3
MIN_SIMILARITY = 0.15
MAX_EXAMPLE = 300

_WORD = re.compile(r"\w(?:[\w.:@-]*\w)?")
_FILLER = frozenset("a an and are by for from in is it of on our the to we".split())  # noqa: SIM905


class Related(NamedTuple):
    """What is known that bears on one event."""

    notes: list[str]
    labelled: list[dict[str, str]]
    entities: dict[str, str]
    """The event's address, host or account, where a note names it."""


NOTHING = Related([], [], {})


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - _FILLER


class Knowledge:
    def __init__(self, settings: OllamaSettings, labelled: Iterable[PromptExample] = ()) -> None:
        self._notes = [(redact(note), _words(note)) for note in settings.notes]
        self._examples = [(each, _words(each.event)) for each in (*settings.examples, *labelled)]
        self._noted = set[str]().union(*(words for _, words in self._notes))
        self.version = stable_id(settings.notes, [each for each, _ in self._examples])

    @property
    def has_notes(self) -> bool:
        return bool(self._notes)

    def noted_entities(self, event: Event) -> str:
        """A verdict that rests on "10.0.0.5 is our scanner" must not spread to other addresses."""
        names = (event.fields.get(field, "").lower() for field in ENTITIES)
        return " ".join(name for name in names if name in self._noted)

    def related_to(self, sample: Sample) -> Related:
        named = {field: it for field, it in sample.fields.items() if it.lower() in self._noted}
        return Related(self._notes_on(sample), self._examples_like(sample), named)

    def _notes_on(self, sample: Sample) -> list[str]:
        wanted = _words(" ".join([sample.text, *sample.fields.values()]))
        related = [(len(wanted & words), note) for note, words in self._notes if wanted & words]
        return [note for _, note in nlargest(SHOWN, related)]

    def _examples_like(self, sample: Sample) -> list[dict[str, str]]:
        wanted = _words(sample.text)
        scored = (
            (len(wanted & words) / (len(wanted | words) or 1), each.event, each.label)
            for each, words in self._examples
        )
        return [
            {"event": shorten(redact(event), MAX_EXAMPLE), "label": label}
            for similarity, event, label in nlargest(SHOWN, scored)
            if similarity >= MIN_SIMILARITY
        ]
