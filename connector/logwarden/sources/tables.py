"""CSV, as Kibana exports it and as a spreadsheet saves it again."""

import csv
import logging
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from logwarden.errors import InputError
from logwarden.normalize.events import Skips
from logwarden.records import Raw
from logwarden.sources.exports import unwrap
from logwarden.sources.lines import MAX_LINE
from logwarden.text import lenient_json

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
_KNOWN = re.compile(
    r"@?timestamp|time|message|raw_log|_source|(?:event|host|source|process|url|user)\.[a-z_.]+",
    re.IGNORECASE,
)
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+")

csv.field_size_limit(MAX_LINE)


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def find_header(head: list[str], name: str) -> Header | None:
    """A file named .csv may have a title above its header."""
    is_table = _TABLE_NAME.search(name)
    for position, line in enumerate(head if is_table else head[:1]):
        for delimiter in ",;\t|":
            cells = [cell.strip().strip('"').strip() for cell in line[:50_000].split(delimiter)]
            if all(map(_COLUMN_NAME.fullmatch, cells)) and any(map(_KNOWN.fullmatch, cells)):
                return Header(position, delimiter, list(map(_field_name, cells)))
    if is_table and any(line.strip() for line in head):
        raise InputError(f"{name} has no header with a column such as message or @timestamp.")
    return None


def read_rows(lines: Iterator[str], header: Header, name: str, skips: Skips) -> Iterator[Raw]:
    if not _CONTENT.intersection(header.columns):
        log.warning("%s has no message column, so there is little to analyse.", name)
    body = (f"{line.rstrip(chr(13))}\n" for line in islice(lines, header.line + 1, None))
    rows = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        ref = f"{name}:{header.line + rows.line_num + 2}"
        try:
            row = [cell.strip() for cell in next(rows)]
            if any(row[len(header.columns) :]):
                raise ValueError(f"{len(row)} cells under {len(header.columns)} columns")
            if any(row) and list(map(_field_name, row)) != header.columns:
                yield from unwrap(ref, _document(header.columns, row))
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"{ref} is not valid CSV: {error}. Check its quotes.") from error
        except (ValueError, RecursionError) as error:
            skips.add(ref, error)


def _field_name(column: str) -> str:
    column = column.removesuffix(".keyword")
    return column.lower() if _KNOWN.fullmatch(column) else column


def _document(columns: list[str], row: list[str]) -> object:
    cells = {column: _value(cell) for column, cell in zip(columns, row, strict=False) if column}
    return (
        lenient_json.loads(cells["_source"]) if cells.get("_source", "").startswith("{") else cells
    )


def _value(cell: str) -> str:
    """Kibana groups the digits of ports, and guards what could be a formula with a quote."""
    if _GROUPED_NUMBER.fullmatch(cell):
        return cell.replace(",", "")
    if cell == "(empty)":
        return ""
    return cell[1:] if cell.startswith(("'-", "'=", "'+", "'@")) else cell
