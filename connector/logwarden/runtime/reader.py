"""Reads and parses in a second process, while the first one detects."""

import logging
import multiprocessing
import os
import sys
from collections.abc import Generator
from contextlib import suppress
from functools import cache
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from queue import Queue
from threading import Thread
from types import SimpleNamespace
lazy import fcntl

from msgspec import json
from msgspec.structs import replace

from logwarden.core.errors import LogwardenError
from logwarden.core.process import log_to, prepare_child_process
from logwarden.core.protocols import Input
from logwarden.core.records import Event
from logwarden.core.settings import Settings
from logwarden.detect.classifier.model import classifier_folder
from logwarden.detect.classifier.scoring import Classifier
from logwarden.runtime.analysis import Batch, parse_all

BATCHES_AHEAD = 12
"""Enough to go on reading while the other process starts up, or writes its alerts."""
LARGE_BATCH = 3_000_000
"""Bytes. Only one such waits at a time."""


def read_ahead(
    source: Input, settings: Settings, site_trees: str | None = None
) -> Generator[Batch]:
    """The same batches, warnings and errors as `parse_all` gives. The reading starts at once."""
    if sys.platform != "linux" or (os.process_cpu_count() or 1) == 1:
        return parse_all(source, settings)
    # Not forked: a copy of a process that has threads can inherit a lock that nobody will release.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs:
        with suppress(PermissionError):
            fcntl.fcntl(theirs.fileno(), fcntl.F_SETPIPE_SZ, 1 << 20)  # a batch at a time
        context.Process(
            target=_read, args=(source, settings, site_trees, theirs), daemon=True
        ).start()
    return _received(ours)


def _read(source: Input, settings: Settings, site_trees: str | None, pipe: Connection) -> None:
    prepare_child_process()
    classifier = cache(lambda: Classifier(classifier_folder(settings), site_trees))
    messages = Queue[object](BATCHES_AHEAD)
    (sender := Thread(target=_send, args=(messages, pipe), daemon=True)).start()
    log_to(QueueHandler(SimpleNamespace(put_nowait=messages.put)))
    try:
        for batch in parse_all(source, settings):
            # Where most lines are new, scoring them is half of the work, so it is done here.
            if 2 * len({event.shape for event in batch.events}) > len(batch.events):
                with suppress(Exception):  # the pipeline tries again, and finds the event at fault
                    batch.assessments = classifier().assess_all(batch.events)
            if len(encoded := json.encode(batch.events)) > LARGE_BATCH:
                messages.join()
            messages.put((encoded, replace(batch, events=[])))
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


def _received(pipe: Connection) -> Generator[Batch]:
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
                case events, batch:
                    yield replace(batch, events=json.decode(events, type=list[Event]))
