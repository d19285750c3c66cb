"""Labelled files and analysts' feedback, as items to train on or to score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from statistics import median

from logwarden.core.clock import as_iso
from logwarden.core.display import listed, shorten
from logwarden.core.errors import InputError
from logwarden.core.model_card import Sessions
from logwarden.core.records import Document, Raw
from logwarden.core.secrets import redact
from logwarden.core.settings import Settings
from logwarden.inputs.files import LogFile
from logwarden.inputs.results import Feedback
from logwarden.parsers.normalizer import Normalizer
from logwarden.research.models.base import Item
from logwarden.research.models.columns import key_of, number

_ATTACK = "true yes attack malicious anomaly anomalous abnormal fraud true_positive"
_NORMAL = "false no benign normal false_positive"
_IS_ATTACK = dict.fromkeys([1, *_ATTACK.split()], True)
_IS_ATTACK |= dict.fromkeys([0, *_NORMAL.split()], False)


@dataclass(frozen=True)
class Columns:
    """Which columns of a labelled file hold the label, the text and the group."""

    label: str = "label"
    text: str | None = None
    group: str | None = None
    normal_label: str | None = None
    """If given, every other label is an attack, and names its category."""
    needs_labels: bool = True
    """Whether a missing label is an error. Otherwise such a record counts as normal."""


class LabelledItem(Item, frozen=True):
    records: Sequence[Raw] = ()
    """The raw records behind the events, without their labels."""
    group: str = ""


def read_labelled(
    paths: Sequence[Path],
    settings: Settings,
    columns: Columns = Columns(),
    sessions: Sessions | None = None,
) -> list[Item]:
    """Read one item for each event, or with `sessions` one for each session."""
    rows = read_examples(paths, settings, columns)
    return list(by_session(rows, sessions) if sessions else rows)


def read_examples(
    paths: Sequence[Path], settings: Settings, columns: Columns
) -> list[LabelledItem]:
    normalizer, examples = Normalizer.of(settings), list[LabelledItem]()
    for path in dict.fromkeys(paths):
        for ref, content in LogFile(path, normalizer.skips).records():
            id = str(len(examples) + normalizer.skips.count)
            row = {"message": content} if isinstance(content, str) else content
            label, category, group = _pop_label(ref, row, columns)
            records: list[Raw] = [(ref, row)]
            if events := normalizer.normalize(records):
                item = LabelledItem(id, events, label, category, records=records, group=group)
                examples.append(item)
            for failure in normalizer.take_failures():
                normalizer.skips.add(ref, failure.cause)
    if not examples:
        raise InputError(f"There are no records in {listed(list(map(str, paths)))}.")
    if columns.group and not any(example.group for example in examples):
        raise InputError(f"There is no column {columns.group} to group by.")
    return examples


def feedback_examples(feedback: Iterable[Feedback], settings: Settings) -> list[LabelledItem]:
    """One example for each line of evidence, grouped by alert, with the rule as its category."""
    normalizer, examples = Normalizer.of(settings), list[LabelledItem]()
    for alert in feedback:
        for line in alert.evidence:
            id = str(len(examples))
            document = {"@timestamp": as_iso(line.time), "message": line.text}
            records: list[Raw] = [(f"feedback:{id}", document)]
            if events := normalizer.normalize(records):
                answer = alert.is_attack, alert.rule_name
                item = LabelledItem(id, events, *answer, records=records, group=alert.alert_id)
                examples.append(item)
    if not examples:
        raise InputError("No alert has a logwarden.label of true_positive or false_positive yet.")
    return examples


def _pop_label(ref: str, row: Document, columns: Columns) -> tuple[bool, str, str]:
    """Remove the columns that reveal the label, and return the label, category and group."""
    names = _names_by_key(tuple(row))

    def find(column: str, option: str) -> str:
        if key_of(column) not in names:
            present = listed([shorten(name, 40) for name in row], 8)
            raise InputError(f"{ref} has no column {column}, only {present}. {option} names it.")
        return names[key_of(column)]

    group = row.get(names.get(key_of(columns.group), "")) if columns.group else None
    group = "" if group is None else str(group)
    if columns.text:
        row["message"] = row.pop(find(columns.text, "--text-column"))
    column = columns.label
    if column == Columns.label and column not in names and "is_vulnerability" in names:
        column = "is_vulnerability"
    has_label = columns.needs_labels or key_of(column) in names
    label = str(row.pop(find(column, "--label-column"))).strip() if has_label else None
    category, *_ = (row.pop(names.get(key, key), "") for key in ("category", "incident", "label"))
    if label is None:
        return False, "", group
    if columns.normal_label and label:
        return key_of(label) != key_of(columns.normal_label), str(category or label), group
    if (is_attack := _IS_ATTACK.get(key_of(label), _IS_ATTACK.get(number(label)))) is None:
        raise InputError(
            f"{ref} has the unknown label {shorten(redact(label), 40)!r} in the column {column}. "
            "Use 1 and 0, or give --normal-label to make every other value an attack."
        )
    return is_attack, str(category or ""), group


@lru_cache(maxsize=64)
def _names_by_key(columns: tuple[str, ...]) -> dict[str, str]:
    return {key_of(name): name for name in columns}


def _grouped(rows: Sequence[LabelledItem], sessions: Sessions) -> dict[str, list[LabelledItem]]:
    session_of, grouped = sessions.key_function(), dict[str, list[LabelledItem]]()
    for row in rows:
        grouped.setdefault(session_of(row.events[0]) or "", []).append(row)
    return grouped


def by_session(rows: Sequence[LabelledItem], sessions: Sessions) -> list[LabelledItem]:
    """Join rows into sessions, which are attacks if any row is. A row without a key stays."""
    grouped = _grouped(rows, sessions)
    without_key = grouped.pop("", [])
    if not grouped:
        raise InputError(
            f"No record has a session key in {sessions.pattern or sessions.field}. "
            "Say where it is with --session-field or --session-pattern."
        )
    return [_session_of(key, group) for key, group in grouped.items()] + without_key


def _session_of(key: str, rows: list[LabelledItem]) -> LabelledItem:
    worst = max(rows, key=lambda row: row.label)
    events, records = [row.events[0] for row in rows], [row.records[0] for row in rows]
    return LabelledItem(
        key, events, worst.label, worst.category, records=records, group=worst.group
    )


def labels_are_about_sessions(rows: Sequence[LabelledItem], sessions: Sessions) -> bool:
    """False if labels differ within a session, or if most sessions have only one row."""
    grouped = _grouped(rows, sessions)
    if "" in grouped or any(len({row.label for row in each}) > 1 for each in grouped.values()):
        return False
    return len(grouped) == len(rows) or median(map(len, grouped.values())) > 1
