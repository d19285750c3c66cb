"""Logs that name their columns in a comment, as Zeek, IIS and CloudFront do."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import repeat

from logwarden.core.decoding import without_colours
from logwarden.core.records import Document, Raw

# AWS starts a file of flow logs with the names alone.
_NAMES = re.compile(
    r"#fields:?[ \t]++(\S.*)|((?=[a-z -]*\b(?:src|dst)addr\b)[a-z]+[a-z -]*+$)", re.IGNORECASE
)
_ZEEK_TYPES: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("count", "int", "port"), int),
    **dict.fromkeys(("double", "interval", "time"), float),
    "bool": lambda cell: cell == "T",
}
_ZEEK_ESCAPE = re.compile(r"\\(\\)|\\x([2-7][0-9a-f])")
_ABSENT = ("-", "(empty)", "")


def names_its_columns(head: list[str]) -> bool:
    return any(_NAMES.match(without_colours(line).strip()) for line in head)


def read_records(lines: Iterable[str], name: str) -> Iterator[Raw]:
    """A later header replaces an earlier one. A row that does not fit it is read as a line."""
    columns: list[str] = []
    types: list[str] = []
    zeek_log = ""
    for number, padded in enumerate(lines, 1):
        if not (line := without_colours(padded).strip(" \r\0\ufeff")):
            continue
        if header := _NAMES.match(line):
            columns, types = (header[1] or header[2]).replace(",", " ").split(), []
        elif line.startswith("#types"):
            types = line.split()[1:]
        elif line.startswith("#path"):
            zeek_log = line.removeprefix("#path").strip()
        elif line[0] == "#":
            continue
        elif not (cells := _cells(line, len(columns))):
            yield f"{name}:{number}", line
        elif types or zeek_log:
            yield f"{name}:{number}", _zeek_record(columns, types, cells) | {"_path": zeek_log}
        else:
            record = dict(zip(columns, cells, strict=True))
            yield f"{name}:{number}", record | {"event.original": line}


def _cells(line: str, count: int) -> list[str]:
    """Quotes count only where they must: in IIS's logs they are a client's own text."""
    if len(cells := line.split("\t" if "\t" in line else " ")) == count:
        return cells
    if len(cells := line.split()) == count:
        return cells
    for delimiter in " ,":
        with suppress(csv.Error):
            if len(cells := next(csv.reader([line], delimiter=delimiter))) == count:
                return cells
    return []


def _zeek_record(columns: list[str], types: list[str], cells: list[str]) -> Document:
    """The record as Zeek would have written it in JSON."""
    return {
        column: _zeek_value(kind, cell)
        for column, kind, cell in zip(columns, types or repeat(""), cells, strict=False)
        if cell not in _ABSENT
    }


def _zeek_value(kind: str, cell: str) -> object:
    if kind.endswith("]"):
        return [_zeek_value(kind.partition("[")[2][:-1], each) for each in cell.split(",")]
    if kind in _ZEEK_TYPES:
        with suppress(ValueError):
            return _ZEEK_TYPES[kind](cell)
    return _ZEEK_ESCAPE.sub(lambda it: it[1] or chr(int(it[2], 16)), cell) if "\\" in cell else cell
