"""Reading and normalizing, which a second process can do while the first one detects."""

import logging
import multiprocessing
import os
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import cache
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from queue import Queue
from threading import Thread
from types import SimpleNamespace
from typing import NamedTuple
lazy import fcntl

from msgspec import json

from logwarden.detect.classifier.scoring import Assessment, Classifier
from logwarden.errors import LogwardenError
from logwarden.normalize.events import Normalizer, Tally
from logwarden.records import Event, Failure, Raw, Rest
from logwarden.runtime import log_to, prepare_child_process

PAGES_AHEAD = 12
"""Enough to go on reading while the other process starts up, or writes its alerts."""
LARGE_PAGE = 3_000_000
"""Bytes. Only one such waits at a time."""


class Page(NamedTuple):
    events: list[Event]
    records: int
    place: int
    """Where in its source it ends: a file's position among the arguments, or a time."""
    tally: Tally
    """Of all pages so far."""
    rest: Rest | None = None
    """If it was sifted."""
    assessments: list[Assessment] | None = None
    """If the reader has made them."""
    failures: Sequence[Failure] = ()


def page_of(raw: list[Raw], place: int, normalizer: Normalizer) -> Page:
    events = normalizer.normalize(raw)
    return Page(events, len(raw), place, normalizer.tally, failures=normalizer.take_failures())


Pages = Generator[Page]
Reading = Callable[[], Pages]


def read_ahead(
    reading: Reading, classifier: Callable[[], Classifier], *, is_worth_it: bool
) -> Pages:
    """The same pages, warnings and errors either way. Both callables must be picklable."""
    if not (is_worth_it and sys.platform == "linux" and (os.process_cpu_count() or 1) > 1):
        return reading()
    # Not forked: a copy of a process that has threads can inherit a lock that nobody will release.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs:
        with suppress(PermissionError):
            fcntl.fcntl(theirs.fileno(), fcntl.F_SETPIPE_SZ, 1 << 20)  # a page at a time
        context.Process(target=_read, args=(reading, classifier, theirs), daemon=True).start()
    return _received(ours)


def _read(reading: Reading, classifier: Callable[[], Classifier], pipe: Connection) -> None:
    prepare_child_process()
    classifier = cache(classifier)
    messages = Queue[object](PAGES_AHEAD)
    (sender := Thread(target=_send, args=(messages, pipe), daemon=True)).start()
    log_to(QueueHandler(SimpleNamespace(put_nowait=messages.put)))
    try:
        for page in reading():
            # Where most lines are new, scoring them is half of the work, so it is done here.
            if 2 * len({event.shape for event in page.events}) > len(page.events):
                with suppress(Exception):  # the pipeline tries again, and finds the event at fault
                    page = page._replace(assessments=classifier().assess_all(page.events))
            if len(encoded := json.encode(page.events)) > LARGE_PAGE:
                messages.join()
            messages.put((encoded, *page[1:]))
    except (LogwardenError, OSError) as error:
        messages.put(error)
    messages.put(None)
    sender.join()


def _send(messages: Queue[object], pipe: Connection) -> None:
    try:
        while True:
            pipe.send(message := messages.get())
            messages.task_done()
            if message is None:
                return
    except BrokenPipeError:  # the parent has stopped
        os._exit(0)


def _received(pipe: Connection) -> Pages:
    with pipe:
        while True:
            try:
                message = pipe.recv()
            except EOFError, OSError:
                raise LogwardenError("The process that reads the events has died.") from None
            match message:
                case None:
                    return
                case logging.LogRecord():
                    logging.getLogger(message.name).handle(message)
                case Exception():
                    raise message
                case events, *others:
                    yield Page(json.decode(events, type=list[Event]), *others)
