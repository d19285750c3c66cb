"""Reading and normalizing, which a second process can do while the first one detects."""

import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from types import SimpleNamespace
from typing import NamedTuple

from msgspec import json

from logwarden.errors import LogwardenError
from logwarden.normalize.events import Tally
from logwarden.records import Event, Rest


class Page(NamedTuple):
    events: list[Event]
    records: int
    place: int
    """Where in its source it ends: a file's position among the arguments, or a time."""
    tally: Tally
    """Of all pages so far."""
    rest: Rest | None = None
    """If it was sifted."""


Pages = Generator[Page, None, None]
Reading = Callable[[], Pages]


def read_ahead(reading: Reading, *, is_worth_it: bool) -> Pages:
    """The same pages, warnings and errors either way. `reading` must open its own connections."""
    if not (is_worth_it and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1):
        return reading()
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    context.Process(target=_send, args=(reading, ours, theirs), daemon=True).start()
    theirs.close()
    return _received(ours)


def _send(reading: Reading, parents_end: Connection, pipe: Connection) -> None:
    parents_end.close()  # so that sending fails, and this process ends, once the parent has gone
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.root.handlers = [QueueHandler(SimpleNamespace(put_nowait=pipe.send))]
    with suppress(BrokenPipeError):
        try:
            for events, *others in reading():
                pipe.send((json.encode(events), *others))
        except (LogwardenError, OSError) as error:
            pipe.send(error)
        pipe.send(None)


def _received(pipe: Connection) -> Pages:
    with pipe:
        while True:
            try:
                message = pipe.recv()
            except EOFError:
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
