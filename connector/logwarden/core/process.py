"""How a process that handles events sets up Python."""

import gc
import logging
import signal
import threading
lazy import multiprocessing


def tune_interpreter() -> None:
    # A batch is thousands of short-lived containers, and none of them is in a cycle.
    gc.set_threshold(100_000)


def log_to(handler: logging.Handler) -> None:
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True, format="%(message)s")
    logging.getLogger("logwarden").setLevel(logging.INFO)


def prepare_child_process() -> None:
    tune_interpreter()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its children
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its children."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
