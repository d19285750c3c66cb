"""Encodes events as a feature matrix. Each usable field is a number, a category or text."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain
from typing import Any, Literal, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse

from logwarden.core.addresses import as_ip
from logwarden.core.clock import Clock
from logwarden.core.errors import InputError
from logwarden.core.memo import Memo
from logwarden.core.records import DAY, Event, Fields
from logwarden.core.redaction import is_secret_field
from logwarden.core.secrets import redact
from logwarden.core.shape import mask_with_secrets

log = logging.getLogger(__name__)

type Matrix = sparse.csr_matrix

MAX_COLUMNS = 500
MAX_TERMS = {"category": 500, "text": 5000}
LARGEST = 1e30
"""Replaces infinity, which flow meters write for a rate over zero seconds."""

_EXCLUDED = re.compile(
    r"""
    label | category | incident | session | is_vulnerability           # the answer
    | (.*\.)?(time|ts|created|ingested|start|end) | @.*                # when
    | .*(timestamp|datetime|utctime|_at) | (.*[._])?date
    | (.*[._])?(id|uuid|guid|pid|ppid) | .*process(id|guid)            # which row or process
    | index | row | no | unnamed:.* | (source|src|client)[._]port | sport
    | host | hostname | host\..* | .*computer_name                     # which machine
    | event\.original | log\.original | raw_log | msg | log            # copies of the message
    | (logwarden|agent|ecs|elastic_agent|data_stream|input|related|log\.file)\..* | log\.offset
    """,
    re.VERBOSE,
)
_TEXT_FIELDS = ("message", "url.original", "process.command_line")
_THIS_CENTURY = range(30 * 365 * DAY, 80 * 365 * DAY)
_SEPARATORS = re.compile(r"[\s_-]+")
_MISSING = ("None", "NaN", "nan")
_WORD = re.compile(r"\w{1,30}|[^\w\s]")

_words = Memo(lambda text: _WORD.findall(mask_with_secrets(text).casefold()), budget=2_000_000)
_category = Memo(lambda text: redact(text[:1000]).casefold()[:100])

_keys = Memo(lambda name: _SEPARATORS.sub("_", name.strip().casefold()))
key_of = _keys.__getitem__
"""Normalizes a column name, so that `Dst Port` and `dst_port` are the same."""


def keyed(event: Event) -> Fields:
    return dict(zip(map(key_of, event.fields), event.fields.values(), strict=True))


def has_text(event: Event) -> bool:
    return any(name in event.fields for name in _TEXT_FIELDS)


def _is_learnable(key: str, values: Sequence[Any]) -> bool:
    """Reject times, ids and addresses, which predict labels only within one file."""
    if _EXCLUDED.fullmatch(key) or is_secret_field(key):
        return False
    if key in _TEXT_FIELDS:
        return True
    clock, sample = Clock(), [str(value) for value in values[:: len(values) // 50 + 1]]
    return not (
        all(map(as_ip, sample))
        or all((clock.read(value) or 0) in _THIS_CENTURY for value in sample)
        or (all(map(str.isdecimal, sample)) and _is_row_counter(values))
    )


def _is_row_counter(values: Sequence[Any]) -> bool:
    counters = {int(text) for text in map(str, values) if text.isdecimal() and len(text) < 20}
    return len(counters) == len(values) > 30 and max(counters) - min(counters) < 4 * len(values)


def number(value: Any) -> float:
    try:
        return float(value)
    except TypeError, ValueError, OverflowError:
        return math.nan


def _numbers(values: list[Any]) -> NDArray[np.float32]:
    return np.array(list(map(number, values))).clip(-LARGEST, LARGEST).astype(np.float32)


@cache
def _warn_of_non_numbers(name: str) -> None:
    log.warning("Some values of %s are not numbers, and count as missing.", name)


class Column(Struct):
    name: str
    kind: Literal["number", "category", "text"]
    is_in_every_row: bool
    terms: list[str] = []
    """The vocabulary. Each term is a feature, and one more feature counts unknown terms."""

    @classmethod
    def of(cls, name: str, values: list[Any], rows: int) -> Self:
        sample = values[:: len(values) // 500 + 1]
        column = cls(name, "category", len(values) == rows)
        if np.isnan(_numbers(sample)).mean() <= 0.1:
            column.kind = "number"
            return column
        lengths = [len(_words[value]) for value in sample if isinstance(value, str)]
        if key_of(name) == "message" or sum(lengths) > 3 * len(sample):
            column.kind = "text"
        # A term that was seen once is of no use, and may be an unrecognized secret.
        counts = Counter(chain.from_iterable(set(column.split(value)) for value in values))
        ranked = sorted((-count, term) for term, count in counts.items() if count > 1)
        column.terms = [term for _, term in ranked[: MAX_TERMS[column.kind]]]
        return column

    @property
    def features(self) -> list[str]:
        if self.kind == "number":
            return [self.name]
        verb = "has" if self.kind == "text" else "is"
        return [
            *(f"{self.name} {verb} “{term}”" for term in self.terms),
            f"{self.name} is unfamiliar",
        ]

    def split(self, value: Any) -> list[str]:
        if value is None:
            return []
        parts = value if isinstance(value, list) else [value]
        if self.kind == "text":
            return _words[" ".join(map(str, parts))]
        if len(parts) > 1 and isinstance(parts[0], str):  # a secret may follow its flag
            parts = redact(" ".join(map(str, parts))).split()
        return [_category[str(part)] for part in parts]

    def encode(self, values: list[Any]) -> Matrix:
        if self.kind == "number":
            numbers = _numbers(values)
            if any(str(values[gap]) not in _MISSING for gap in np.flatnonzero(np.isnan(numbers))):
                _warn_of_non_numbers(self.name)
            return sparse.csr_matrix(numbers[:, None])
        indices, other = {term: index for index, term in enumerate(self.terms)}, len(self.terms)
        rows = list(map(self.split, values))
        found = [indices.get(term, other) for row in rows for term in row]
        starts = np.cumsum([0, *map(len, rows)])
        counts = sparse.csr_matrix(
            (np.ones(len(found), np.float32), found, starts), (len(rows), other + 1)
        )
        counts.sum_duplicates()
        return counts

    def fingerprints(self, values: list[Any]) -> list[Hashable]:
        """A key for each value, equal for values that a model cannot tell apart."""
        if self.kind == "number":
            return list(_numbers(values).view(np.int32).tolist())  # as bits, since NaN is not NaN
        return [" ".join(self.split(value)) for value in values]


class Encoder(Struct):
    columns: list[Column]

    @classmethod
    def fit(cls, events: Sequence[Event]) -> Self:
        gathered, names = defaultdict[str, list[Any]](list), dict[str, str]()
        for event in events:
            for name, value in event.fields.items():
                gathered[key := key_of(name)].append(value)
                names.setdefault(key, name)
        learnable = [key for key in sorted(gathered) if _is_learnable(key, gathered[key])]
        commonest = sorted(learnable, key=lambda key: -len(gathered[key]))[:MAX_COLUMNS]
        return cls([Column.of(names[key], gathered[key], len(events)) for key in commonest])

    @property
    def features(self) -> list[str]:
        return [feature for column in self.columns for feature in column.features]

    @property
    def texts(self) -> list[str]:
        """The columns that hold a log line's content. Tabular data has none."""
        return [column.name for column in self.columns if column.name in _TEXT_FIELDS]

    def table(self, events: Sequence[Event]) -> list[list[Any]]:
        """Each column's values, with None where an event lacks it."""
        rows = list(map(keyed, events))
        keys = (key_of(column.name) for column in self.columns)
        return [[row.get(key) for row in rows] for key in keys]

    def fits(self, table: list[list[Any]]) -> NDArray[np.bool_]:
        """Whether each event can be scored: it has a text column, or half the usual columns."""
        has = np.array([[value is not None for value in values] for values in table])
        if any(is_text := [column.name in _TEXT_FIELDS for column in self.columns]):
            return np.asarray(has[is_text].any(axis=0))
        is_usual = [column.is_in_every_row for column in self.columns]
        return np.asarray(has.any(axis=0) & (2 * has[is_usual].sum(axis=0) >= sum(is_usual)))

    def encode(self, table: list[list[Any]]) -> Matrix:
        if not self.columns:
            raise InputError(
                "There is nothing to learn from beside labels, times, ids and addresses."
            )
        return sparse.hstack(
            list(map(Column.encode, self.columns, table, strict=True)), format="csr"
        )
