"""CSV of events or of records such as flows, as Kibana exports it or a spreadsheet saves it."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from logwarden.core.addresses import as_ip
from logwarden.core.decoding import load_json
from logwarden.core.errors import InputError
from logwarden.core.failures import Skips
from logwarden.core.records import Raw
from logwarden.inputs.text import MAX_LINE, unwrap

log = logging.getLogger(__name__)

_CONTENT = {
    "message",
    "event.original",
    "raw_log",
    "_source",
    "url.original",
    "process.command_line",
}
_TABLE_NAME = re.compile(r"\.[ct]sv(?:\.\w+)?$", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"[\w@ .()/-]{0,80}")
_DATA = re.compile(r"[+-]?\d[\d\s.,:/+TZeE-]*|.{81,}")
_KNOWN = re.compile(
    r"@?timestamp|time|message|raw_log|_source|hostname|label|category|incident|session"
    r"|(?:event|host|source|process|url|user)\.[a-z_.]+",
    re.IGNORECASE,
)
_LINES_FOR_NOTATION = 500

csv.field_size_limit(MAX_LINE)


class Notation:
    def __init__(self, decimal_mark: str, group_mark: str) -> None:
        marks = f"{group_mark} '\u2019\xa0\u202f"
        whole = rf"(?:[1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+|\d+)"
        self._number = re.compile(rf"[+-]?{whole}(?:[{decimal_mark}]\d+)?(?:[eE][+-]?\d+)?")
        self._plain = str.maketrans(decimal_mark, ".", marks)

    def reads(self, cell: str) -> bool:
        return bool(self._number.fullmatch(cell)) and not (len(cell) > 12 and as_ip(cell))

    def plain(self, cell: str) -> str:
        """Anything but a number is left as it is."""
        if cell.isdecimal() or (plain := cell.translate(self._plain)) == cell:
            return cell
        return plain if self.reads(cell) else cell


POINT = Notation(".", ",")
COMMA = Notation(",", ".")


def is_number(cell: str) -> bool:
    return POINT.reads(cell) or COMMA.reads(cell)


def is_ambiguous(cell: str) -> bool:
    """Whether a number such as 1,234 could have a decimal comma or grouped digits."""
    return "," in cell and POINT.reads(cell) and COMMA.reads(cell)


def notation_of(cells: Iterable[str]) -> Notation | None:
    """The one that reads more of the cells. None, if both read as many."""
    lead = sum(POINT.reads(cell) - COMMA.reads(cell) for cell in set(cells))
    return POINT if lead > 0 else COMMA if lead < 0 else None


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def find_header(head: list[str], name: str) -> Header | None:
    """A file named .csv may have a title above its header, which is the fullest row of names."""
    if not _TABLE_NAME.search(name):
        return next(
            (each for each in _rows_of_names(head[:1]) if _is_unmistakable(each, head)), None
        )
    header = max(_rows_of_names(head), key=_rank, default=None)
    if header and _rank(header) > (False, 1):
        return header
    if any(line.strip() for line in head):
        raise InputError(f"{name} has no header. Add a row that names its columns.")
    return None


def _rows_of_names(head: list[str]) -> Iterator[Header]:
    for position, line in enumerate(head):
        for delimiter in ",;\t|":
            cells = _cells(line, delimiter)
            if not any(map(_DATA.fullmatch, cells)):
                yield Header(position, delimiter, list(map(_field_name, cells)))


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip().strip('"').strip() for cell in line[:50_000].split(delimiter)]


def _rank(header: Header) -> tuple[bool, int]:
    return any(map(_KNOWN.fullmatch, header.columns)), sum(map(bool, header.columns))


def _is_unmistakable(header: Header, head: list[str]) -> bool:
    """Whatever the file is called: it has a column that we know, or stands above numbers."""
    has_known_column, width = _rank(header)
    below = _cells("".join(head[1:2]), header.delimiter)
    heads_numbers = len(below) == width > 2 and any(map(is_number, below))
    return all(map(_COLUMN_NAME.fullmatch, header.columns)) and (has_known_column or heads_numbers)


def read_rows(lines: Iterator[str], header: Header, name: str, skips: Skips) -> Iterator[Raw]:
    if "@timestamp" in header.columns and not _CONTENT.intersection(header.columns):
        log.warning("%s has no message column, so there is little to analyse.", name)
    first = list(islice(lines, header.line + 1, header.line + 1 + _LINES_FOR_NOTATION))
    notation = _notation(first, header.delimiter, name)
    body = (f"{line.rstrip(chr(13))}\n" for line in chain(first, lines))
    rows = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        ref = f"{name}:{header.line + rows.line_num + 2}"
        try:
            row = [cell.strip() for cell in next(rows)]
            if any(row[len(header.columns) :]):
                raise ValueError(f"{len(row)} cells under {len(header.columns)} columns")
            if any(row) and not _repeats(header, row):
                yield from unwrap(ref, _document(header.columns, row, notation))
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(
                f"{ref} is not valid CSV: {error}. Check its quotes. The rest was not read."
            ) from error
        except (ValueError, RecursionError) as error:
            skips.add(ref, error)


def _notation(lines: list[str], delimiter: str, name: str) -> Notation:
    rows = csv.reader((line[:50_000].replace("\r", "") for line in lines), delimiter=delimiter)
    cells = [cell.strip() for row in rows for cell in row]
    if notation := notation_of(cells):
        return notation
    # Kibana groups the digits of ports, in files that are separated by commas.
    if delimiter != "," and (cell := next(filter(is_ambiguous, cells), None)):
        advice = "If that is a decimal comma, save the file with decimal points."
        log.warning("%s: %s is read as %s. %s", name, cell, POINT.plain(cell), advice)
    return POINT


def _repeats(header: Header, row: list[str]) -> bool:
    return all(
        _field_name(cell) == name for cell, name in zip_longest(row, header.columns, fillvalue="")
    )


def _field_name(column: str) -> str:
    column = column.removesuffix(".keyword")
    return column.lower() if _KNOWN.fullmatch(column) else column


def _document(columns: list[str], row: list[str], notation: Notation) -> object:
    cells = {
        column: notation.plain(_unguarded(cell))
        for column, cell in zip(columns, row, strict=False)
        if column
    }
    return load_json(cells["_source"]) if cells.get("_source", "").startswith("{") else cells


def _unguarded(cell: str) -> str:
    """Kibana guards what could be a formula with a quote."""
    if cell == "(empty)":
        return ""
    return cell[1:] if cell.startswith(("'-", "'=", "'+", "'@")) else cell
