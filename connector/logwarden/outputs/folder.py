"""A scan's folder: one NDJSON file for alerts, one for incidents, and what shares it with them."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import msgspec

from logwarden.core.display import counted, listed
from logwarden.core.errors import InputError, UsageError
from logwarden.core.protocols import Write
from logwarden.detect.coverage import Coverage
from logwarden.outputs.reports import Overview

_FILES = (
    *("alerts.ndjson", "incidents.ndjson", "verdicts.ndjson", "dead_letters.ndjson"),
    *("summary.json", "report.html"),
)


class _Summary(msgspec.Struct):
    events: int
    skipped: int
    unreadable_files: list[str]
    failed: int = 0
    coverage: list[Coverage] = []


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
        for kind, _, document, *_ in writes:
            if document and kind in self._files:
                self._files[kind].write(msgspec.json.encode(document) + b"\n")
                self.counts[kind] += 1
                if kind == "incidents":
                    self.overview.add(document)
        return [True] * len(writes)


def refuse_to_overwrite(inputs: Iterable[Path], folder: Path) -> None:
    outputs = {(folder / name).resolve() for name in _FILES}
    if clash := next((path for path in inputs if path.resolve() in outputs), None):
        raise UsageError(f"The results would overwrite {clash}. Give another --out.")


def evaluation_page(folder: Path) -> Path:
    """Where a folder holds a scan as well, report.html is the scan's."""
    return folder / ("evaluation.html" if (folder / "summary.json").exists() else "report.html")


def set_evaluation_aside(folder: Path) -> None:
    if (folder / "metrics.json").exists() and (page := evaluation_page(folder)).exists():
        page.replace(folder / "evaluation.html")


def _summary_in(folder: Path) -> _Summary | None:
    if not (path := folder / "summary.json").exists():
        return None
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Summary)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not as `scan` writes it: {error}.") from error


def coverage_in(folder: Path) -> list[Coverage]:
    return summary.coverage if (summary := _summary_in(folder)) else []


def not_read_in(folder: Path) -> str:
    """A sentence on what the scan in this folder could not read, or an empty string."""
    if not (summary := _summary_in(folder)):
        return ""
    faults = {
        f"{listed(summary.unreadable_files)} could not be read in full": summary.unreadable_files,
        f"{counted(summary.skipped, 'record')} could not be parsed": summary.skipped,
        f"{counted(summary.failed, 'event')} failed": summary.failed,
        "no event was read": not summary.events,
    }
    found = "; ".join(text for text, is_present in faults.items() if is_present)
    return found and f"This report is incomplete: {found}."
