"""How a process that handles events sets up Python."""

import gc
import sys


def tune_interpreter() -> None:
    # A batch is thousands of short-lived containers, and none of them is in a cycle.
    gc.set_threshold(100_000)
    # A cluster stores JSON 1,000 levels deep, and its page must still be decoded.
    sys.setrecursionlimit(3000)
