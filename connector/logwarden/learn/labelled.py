"""Labelled files, as items to train on or to score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from logwarden.errors import InputError
from logwarden.models.base import Item
from logwarden.models.sessions import Sessions
from logwarden.normalize.clock import Clock
from logwarden.normalize.events import Normalizer
from logwarden.settings import Settings
from logwarden.sources.files import LogFile


@dataclass(frozen=True)
class Columns:
    label: str = "label"


def read_labelled(
    paths: Sequence[Path],
    settings: Settings,
    columns: Columns = Columns(),
    sessions: Sessions | None = None,
) -> list[Item]:
    """With `sessions`, an item is a session. It is an attack if any of its events is."""
    rows = list(_rows(paths, settings, columns))
    if sessions is None:
        return rows
    key_of, grouped = sessions.key_function(), dict[str, list[Item]]()
    for row in rows:
        grouped.setdefault(key_of(row.events[0]) or row.id, []).append(row)
    return [
        Item(
            id=key,
            events=[row.events[0] for row in group],
            label=any(row.label for row in group),
            category=max(group, key=lambda row: row.label).category,
        )
        for key, group in grouped.items()
    ]


def _rows(paths: Sequence[Path], settings: Settings, columns: Columns) -> Iterator[Item]:
    normalizer = Normalizer(Clock(settings.timezone, settings.year), settings.field_maps)
    records = (record for path in paths for record in LogFile(path, normalizer.skips).records())
    for number, (ref, row) in enumerate(records):
        if isinstance(row, str) or columns.label not in row:
            raise InputError(f"{ref} has no column {columns.label}.")
        label = bool(int(row.pop(columns.label)))
        if events := normalizer.normalize([(ref, row)]):
            yield Item(str(number), events, label, str(row.get("category", "")))
