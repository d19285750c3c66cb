"""A scan's folder as an output: one NDJSON file for alerts, and one for incidents."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import msgspec

from logwarden.outputs.publish import Write
from logwarden.outputs.reports.overview import Overview


class FolderOutput(ExitStack):
    """Takes each document once, so it is given the outbox only when the scan is over."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._files = {
            kind: self.enter_context((folder / f"{kind}.ndjson").open("wb"))
            for kind in ("alerts", "incidents")
        }
        self.counts: Counter[str] = Counter()
        self.overview = Overview()

    def write(self, writes: list[Write]) -> list[bool]:
        for kind, _, document, _ in writes:
            if document and kind in self._files:
                self._files[kind].write(msgspec.json.encode(document) + b"\n")
                self.counts[kind] += 1
                if kind == "incidents":
                    self.overview.add(document)
        return [True] * len(writes)
