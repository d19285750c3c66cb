"""What a judge is taught: a bounded mix in which rare kinds of event count."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from logwarden.detect.classifier.values import CONTEXT_OF, values_of
from logwarden.detect.findings import excerpt
from logwarden.errors import UsageError
from logwarden.llm.calibration import probes
from logwarden.models.base import Item
from logwarden.normalize.shape import mask

MAX_REPEATS = 3

_PROBES = {mask(probe.sample.text) for each in probes().values() for probe in each}


class Lesson(NamedTuple):
    text: str
    is_attack: bool
    kind: str


def labelled_lessons(items: Iterable[Item]) -> list[Lesson]:
    """Events that the model cannot tell apart make one lesson, with their commonest label."""
    alike: dict[str, list[Lesson]] = defaultdict(list)
    for item in items:
        event, *others = item.events
        if others:
            raise UsageError("An LLM is tuned on single events, and not on sessions.")
        field, _ = values_of(event)[0]
        lesson = Lesson(excerpt(event), item.label, f"{CONTEXT_OF[field]} {item.category}")
        alike[mask(lesson.text)].append(lesson)
    return list(map(_commonest, alike.values()))


def mixed(sources: Iterable[Iterable[Lesson]], rng: random.Random) -> Iterator[Lesson]:
    """Sources take turns, as do the kinds and labels of each, so any beginning is a fair mix."""
    return _in_turn(_in_turn(_groups(lessons, rng)) for lessons in sources)


def _commonest(lessons: list[Lesson]) -> Lesson:
    votes = Counter(lesson.is_attack for lesson in lessons)
    return max(lessons, key=lambda lesson: votes[lesson.is_attack])


def _groups(lessons: Iterable[Lesson], rng: random.Random) -> list[list[Lesson]]:
    groups = defaultdict(list)
    for lesson in lessons:
        if mask(lesson.text) not in _PROBES:  # or qualification would test its memory
            groups[lesson.kind, lesson.is_attack].append(lesson)
    return [rng.sample(group, len(group)) * MAX_REPEATS for group in groups.values()]


def _in_turn(groups: Iterable[Iterable[Lesson]]) -> Iterator[Lesson]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))
