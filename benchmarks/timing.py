"""How long a command takes, and how much memory it needs."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Thread

import psutil

LOGWARDEN = [sys.executable, "-m", "logwarden"]


@dataclass(order=True)
class Timing:
    seconds: float = 0
    megabytes: float = 0


def megabytes_of(pid):
    """With its children. A page that they share counts once."""
    with suppress(psutil.Error):
        family = [process := psutil.Process(pid), *process.children(recursive=True)]
        return sum(each.memory_full_info().pss for each in family) / 2**20
    return 0


def timed(command, expect="", stop_there=False):
    """Times the whole process, start-up included, and checks that it says what is expected."""
    began, output, timing, has_ended = time.perf_counter(), "", Timing(), Event()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def watch():
        while not has_ended.wait(0.25):
            timing.megabytes = max(timing.megabytes, megabytes_of(process.pid))

    Thread(target=watch, daemon=True).start()
    for line in process.stdout:
        output += line
        if stop_there and expect in line:
            process.kill()
            break
    status = process.wait()
    timing.seconds = time.perf_counter() - began
    has_ended.set()
    assert expect in output and (stop_there or status == 0), output[-2000:]
    return timing
