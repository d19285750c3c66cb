"""Keeps a failure to the record or event that caused it."""

import logging
import re
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from logwarden.core.display import shorten
from logwarden.core.errors import LogwardenError
from logwarden.core.records import Failure
from logwarden.core.secrets import redact

log = logging.getLogger(__name__)

_QUOTED = re.compile(r"""(?<!\w)b?(['"]).*\1""", re.DOTALL)


def failure_of(ref: str, stage: str, error: Exception) -> Failure:
    """What an error quotes is left out. It is log text, and may be a secret without its name."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    said = shorten(redact(_QUOTED.sub("…", str(error)[:2000])), 300)
    where = f"{Path(place.filename).name}:{place.lineno}"
    return Failure(ref, stage, f"{type(error).__name__} at {where}: {said}")


def in_parts[T, R](
    items: list[T], work: Callable[[list[T]], R], on_failure: Callable[[T, Exception], None]
) -> Iterator[R]:
    """Works on all the items at once, or if that fails on each half, down to those at fault.

    A LogwardenError, such as for a full disk, is no item's fault, and is raised.
    """
    try:
        result = work(items)
    except LogwardenError:
        raise
    except Exception as error:
        if not items:
            raise
        if len(items) == 1:
            on_failure(items[0], error)
            return
    else:
        yield result
        return
    middle = len(items) // 2
    yield from in_parts(items[:middle], work, on_failure)
    yield from in_parts(items[middle:], work, on_failure)


class Skips:
    """Counts the records that could not be read, and names the first few."""

    def __init__(self, named: int = 10) -> None:
        self._named = named
        self.count = 0

    def add(self, ref: str, reason: object) -> None:
        self.count += 1
        if self.count <= self._named:
            log.warning("Skipped %s: %s.", ref, reason)
        if self.count == self._named:
            log.warning("Further skipped records are counted but not named.")
