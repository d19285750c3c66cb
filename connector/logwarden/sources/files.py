"""The records of a file: plain lines, or JSON documents."""

from collections.abc import Iterator
from pathlib import Path

from logwarden.normalize.events import Skips
from logwarden.records import Raw
from logwarden.sources.lines import MAX_LINE, STDIN, read_lines
from logwarden.text import lenient_json


def read_file(path: Path, skips: Skips) -> Iterator[Raw]:
    name = "stdin" if path == STDIN else str(path)
    is_json = None
    for number, line in enumerate(read_lines(path), 1):
        if not (line := line.strip(" \t\r\0\ufeff")):
            continue
        ref = f"{name}:{number}"
        if is_json is None:
            is_json = line[0] == "{"
        if len(line) > MAX_LINE:
            skips.add(ref, f"longer than {MAX_LINE:,} characters")
        elif line[0] != "{":
            yield ref, line
        else:
            try:
                yield ref, lenient_json.loads(line)
            except (ValueError, RecursionError):
                if is_json:
                    skips.add(ref, "not valid JSON")
                else:
                    yield ref, line
