"""Where a model goes wrong: by source, by category, and in ways that repeat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PurePath

import numpy as np

from logwarden.learn.evaluation.metrics import Confusion
from logwarden.learn.labelled import Example
from logwarden.models.fields import has_text, keyed
from logwarden.models.folds import Labels, labels_of
from logwarden.normalize.templates import TemplateMiner
from logwarden.records import Document, Event
from logwarden.text.display import shorten
from logwarden.text.secrets import redact

MAX_ROWS = 20
SYSTEMATIC = 3
"""So many errors on one kind of example, if they are also most of that kind."""

_SOURCE_FIELDS = ("source", "event.dataset", "winlog.channel", "log.file.path", "process.name")


class Breakdown:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._labels = labels_of(examples)
        events = [example.events[0] for example in examples]
        self._sources = _places(list(map(_source, events)))
        self._categories = _places([example.category for example in examples])
        self._kinds = _places(_kinds(examples))

    def of(self, predicted: Labels) -> Document:
        return {
            "by_source": self._table(self._sources, predicted),
            "by_category": self._table(self._categories, predicted),
            "errors": self._errors(predicted),
        }

    def _table(self, parts: dict[str, list[int]], predicted: Labels) -> Document:
        table = {}
        for name, places in list(parts.items())[:MAX_ROWS]:
            confusion = Confusion.of(self._labels[places], predicted[places])
            table[name] = {"examples": len(places), **confusion.rates, **asdict(confusion)}
        return table

    def _errors(self, predicted: Labels) -> Document:
        is_wrong, repeated = predicted != self._labels, list[Document]()
        for kind, places in self._kinds.items():
            for label, error in ((True, "missed"), (False, "false alarm")):
                wrong = is_wrong[places][self._labels[places] == label]
                if (count := int(wrong.sum())) >= SYSTEMATIC and 2 * count > len(wrong):
                    repeated.append(
                        {"kind": kind, "error": error, "count": count, "of": len(wrong)}
                    )
        systematic = sum(each["count"] for each in repeated)
        return {
            "systematic": systematic,
            "sporadic": int(np.sum(is_wrong)) - systematic,
            "kinds": sorted(repeated, key=lambda each: -each["count"])[:MAX_ROWS],
        }


def _places(names: list[str]) -> dict[str, list[int]]:
    """The commonest name first."""
    places = defaultdict[str, list[int]](list)
    for place, name in enumerate(names):
        places[name].append(place)
    commonest = sorted(places, key=lambda name: -len(places[name]))
    return {shorten(redact(name), 200): places[name] for name in commonest if name}


def _source(event: Event) -> str:
    fields = keyed(event)
    named = (str(fields[name]) for name in _SOURCE_FIELDS if name in fields)
    return next(named, None) or PurePath(event.ref.rpartition(":")[0]).name


def _kinds(examples: Sequence[Example]) -> list[str]:
    """A line's template. A record or a session has only its category."""
    lines = [each for each in examples if not each.events[1:] and has_text(each.events[0])]
    templates = TemplateMiner().mine([each.events[0] for each in lines])
    by_id = {each.id: template.text for each, template in zip(lines, templates, strict=True)}
    return [by_id.get(example.id, example.category) for example in examples]
