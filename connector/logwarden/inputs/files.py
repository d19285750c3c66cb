"""Log files as an input: lines, JSON, tables or Windows events, told apart by how each begins."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from logwarden.core.clock import END_OF_TIME, Clock
from logwarden.core.decoding import load_json
from logwarden.core.errors import InputError
from logwarden.core.failures import Skips
from logwarden.core.records import Raw
from logwarden.core.settings import Settings
from logwarden.inputs import columns, evtx, tables
from logwarden.inputs.text import (
    MAX_LINE,
    STDIN,
    is_spread_over_lines,
    read_blocks,
    read_values,
    unwrap,
)
from logwarden.parsers.documents import read_document

log = logging.getLogger(__name__)

BATCH_RECORDS = 4000
BATCH_CHARACTERS = 3_000_000

_PADDING = " \t\r\0\ufeff"
_JSON_NAME = re.compile(r"\.(?:nd)?jsonl?(?:\.\w+)?$", re.IGNORECASE)

READ_AHEAD_BYTES = 500_000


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
        if self._path != STDIN and self._path.is_dir():
            raise InputError(f"{self._name} is a folder with no .evtx files. Name its log files.")
        if evtx.is_evtx(self._path):
            return evtx.documents(self._evtx_records(), self._skips)
        lines = chain.from_iterable(self._blocks())
        head = list(islice(lines, 12))
        lines = chain(head, lines)
        if evtx.is_export(head):
            return evtx.documents(evtx.read_export(lines, self._name), self._skips)
        if columns.names_its_columns(head):
            return columns.read_records(lines, self._name)
        if header := tables.find_header(head, self._name):
            return tables.read_rows(lines, header, self._name, self._skips)
        if is_spread_over_lines(head):
            return read_values(lines, self._name, self._skips)
        return self._line_by_line(lines)

    def _evtx_records(self) -> Iterator[tuple[str, str]]:
        for ref, xml in evtx.read_evtx(self._path, self._name):
            self._characters += len(xml)
            yield ref, xml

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
                yield from unwrap(ref, load_json(line.removesuffix(",")))
                holds_json = True
            except ValueError, RecursionError:
                if len(line) > MAX_LINE or not (only_json or holds_json or line.startswith('{"')):
                    yield ref, line
                else:
                    self._skips.add(ref, "not a valid JSON object")


def _files_in(path: Path) -> list[Path]:
    """A folder stands for the .evtx files under it, since Windows keeps hundreds of them."""
    if path == STDIN or not path.is_dir():
        return [path]
    # The name counts too, so that a log that cannot be opened is reported and not passed over.
    files = (each for each in path.rglob("*") if each.is_file())
    logs = sorted(each for each in files if each.suffix.lower() == ".evtx" or evtx.is_evtx(each))
    return logs or [path]


class FileInput:
    """A file that cannot be read does not stop the others."""

    def __init__(self, paths: Iterable[Path], settings: Settings) -> None:
        files = chain.from_iterable(map(_files_in, paths))
        self._paths = list({path.resolve(): path for path in files}.values())
        self._settings = settings
        self.unread: list[str] = []

    @property
    def suits_another_process(self) -> bool:
        """Whether it is large enough. A name such as /dev/fd/63 would mean something else there."""
        size = sum(path.stat().st_size for path in self._paths if path.is_file())
        are_shared = all(path.parent.name not in ("fd", "dev") for path in self._paths)
        return size > READ_AHEAD_BYTES and are_shared and STDIN not in self._paths

    def batches(self, skips: Skips) -> Iterator[tuple[int, list[Raw]]]:
        """The oldest file is read first, because what is unusual depends on what came before."""
        places = range(len(self._paths))
        for place in sorted(places, key=self._first_time) if len(places) > 1 else places:
            path, skipped_before, is_empty = self._paths[place], skips.count, True
            try:
                for batch in LogFile(path, skips).batches():
                    is_empty = False
                    yield place, batch
            except InputError as error:
                log.error("%s", error)
                self.unread.append(str(path))
            if is_empty and skips.count == skipped_before and not evtx.is_evtx(path):
                log.warning("%s is empty.", path)  # unremarkable in one of Windows' logs

    def _first_time(self, place: int) -> tuple[int, Path]:
        path, clock = self._paths[place], Clock(self._settings.timezone, self._settings.year)
        if path.is_file():  # a pipe can be read only once
            with suppress(Exception):  # the fault is reported when the file is read
                for _, content in islice(LogFile(path, Skips(named=0)).records(), 20):
                    document = {"message": content} if isinstance(content, str) else content
                    if time := clock.read(read_document(document)[1].get("@timestamp")):
                        return time, path
        return END_OF_TIME, path
