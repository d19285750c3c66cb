"""The records of a file: plain lines, JSON or CSV, told apart by how the file begins."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from logwarden.errors import InputError
from logwarden.normalize.events import Skips
from logwarden.records import Raw
from logwarden.sources import exports, tables
from logwarden.sources.lines import MAX_LINE, STDIN, read_blocks
from logwarden.text import lenient_json

BATCH_RECORDS = 4000
BATCH_CHARACTERS = 3_000_000

_PADDING = " \t\r\0\ufeff"
_JSON_NAME = re.compile(r"\.(?:nd)?jsonl?(?:\.\w+)?$", re.IGNORECASE)


class LogFile:
    def __init__(self, path: Path, skips: Skips) -> None:
        self._path = path
        self._name = "stdin" if path == STDIN else str(path).encode(errors="replace").decode()
        self._skips = skips
        self._characters = 0
        self._damage: InputError | None = None

    def batches(self) -> Iterator[list[Raw]]:
        """What was read before a fault in the file is handed over before the fault is raised."""
        batch: list[Raw] = []
        try:
            for record in self.records():
                batch.append(record)
                if len(batch) == BATCH_RECORDS or self._characters > BATCH_CHARACTERS:
                    yield batch
                    batch, self._characters = [], 0
        except InputError:
            yield batch
            raise
        if batch:
            yield batch

    def records(self) -> Iterator[Raw]:
        yield from self._records()
        if self._damage:
            raise self._damage

    def _records(self) -> Iterator[Raw]:
        lines = chain.from_iterable(self._blocks())
        head = list(islice(lines, 12))
        lines = chain(head, lines)
        if header := tables.find_header(head, self._name):
            return tables.read_rows(lines, header, self._name, self._skips)
        if exports.is_spread_over_lines(head):
            return exports.read_values(lines, self._name)
        return self._line_by_line(lines)

    def _blocks(self) -> Iterator[list[str]]:
        try:
            for block in read_blocks(self._path):
                self._characters += sum(map(len, block))
                yield block
        except InputError as error:
            self._damage = error

    def _line_by_line(self, lines: Iterator[str]) -> Iterator[Raw]:
        holds_json = False
        only_json = bool(_JSON_NAME.search(self._name))
        for number, padded in enumerate(lines, 1):
            if not (line := padded.strip(_PADDING)):
                continue
            ref = f"{self._name}:{number}"
            if line[0] != "{" and not only_json:
                yield ref, line
                continue
            try:
                yield from exports.unwrap(ref, lenient_json.loads(line.removesuffix(",")))
                holds_json = True
            except ValueError, RecursionError:
                if len(line) > MAX_LINE or not (only_json or holds_json or line.startswith('{"')):
                    yield ref, line
                else:
                    self._skips.add(ref, "not a valid JSON object")
