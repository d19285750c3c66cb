"""Several files as one source. A file that cannot be read does not stop the others."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.scoring import Classifier
from logwarden.errors import InputError
from logwarden.normalize.clock import END_OF_TIME, Clock
from logwarden.normalize.document import read_document
from logwarden.normalize.events import Normalizer, Skips
from logwarden.records import Raw
from logwarden.settings import Settings
from logwarden.sources.ahead import Page, Pages, page_of, read_ahead
from logwarden.sources.files import LogFile
from logwarden.sources.lines import STDIN

log = logging.getLogger(__name__)

READ_AHEAD_BYTES = 500_000


class FileSet:
    def __init__(self, paths: Iterable[Path], settings: Settings, skips: Skips) -> None:
        self._paths = list({path.resolve(): path for path in paths}.values())
        self._clock = Clock(settings.timezone, settings.year)
        self._skips = skips
        self.unreadable: list[str] = []

    def batches(self) -> Iterator[tuple[int, list[Raw]]]:
        """Each with its file's place among the paths.

        The oldest file is read first, because what counts as unusual depends on what came before.
        """
        places = range(len(self._paths))
        for place in sorted(places, key=self._first_time) if len(places) > 1 else places:
            path, skipped_before, is_empty = self._paths[place], self._skips.count, True
            try:
                for batch in LogFile(path, self._skips).batches():
                    is_empty = False
                    yield place, batch
            except InputError as error:
                log.error("%s", error)
                self.unreadable.append(str(path))
            if is_empty and self._skips.count == skipped_before:
                log.warning("%s is empty.", path)

    def _first_time(self, place: int) -> tuple[int, Path]:
        path = self._paths[place]
        if path.is_file():  # a pipe can be read only once
            with suppress(Exception):  # the fault is reported when the file is read
                for _, content in islice(LogFile(path, Skips(named=0)).records(), 20):
                    document = {"message": content} if isinstance(content, str) else content
                    if time := self._clock.read(read_document(document)[1].get("@timestamp")):
                        return time, path
        return END_OF_TIME, path


def pages_of_files(paths: Sequence[Path], settings: Settings) -> Pages:
    """The last is empty, and has the final tally."""
    size = sum(path.stat().st_size for path in paths if path.is_file())
    # A name such as /dev/fd/63 means something else in another process.
    are_shared = all(path.parent.name not in ("fd", "dev") for path in paths)
    is_worth_it = size > READ_AHEAD_BYTES and are_shared and STDIN not in paths
    classifier = partial(Classifier, classifier_folder(settings))
    return read_ahead(partial(_pages, paths, settings), classifier, is_worth_it=is_worth_it)


def _pages(paths: Sequence[Path], settings: Settings) -> Pages:
    normalizer = Normalizer.of(settings)
    files = FileSet(paths, settings, normalizer.skips)
    for place, raw in files.batches():
        yield page_of(raw, place, normalizer)
    yield Page([], 0, 0, normalizer.tally._replace(unread=tuple(files.unreadable)))
