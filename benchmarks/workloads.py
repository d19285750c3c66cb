"""Streams of varied log lines, made from public logs with their numbers and times redrawn."""

import gzip
import json
import random
import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from string import ascii_lowercase

START = datetime(2026, 3, 2, tzinfo=UTC)
STEP = timedelta(milliseconds=200)

WORKLOADS = {
    "system": ["system_loghub"],
    "mixed": [
        "system_loghub",
        "system_kafka.test",
        "auth_ssh.test",
        "web_site.train",
        "web_site.test",
    ],
    "web": ["web_browsing", "web_params.test"],
}

_DIGITS = re.compile(r"\d+")
_LONG_NUMBER = re.compile(r"\b[1-9]\d{2,}\b")
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d")
_SYSLOG_TIME = re.compile(r"\w{3} [ \d]\d \d\d:\d\d:\d\d")
_ACCESS_TIME = re.compile(r"\d\d/\w{3}/\d{4}:\d\d:\d\d:\d\d")
_PID_OR_PORT = re.compile(r"(?<=\[)\d+(?=\])|(?<=port )\d+")


def rows(data, name):
    with gzip.open(data / f"events/{name}.ndjson.gz") as file:
        return [json.loads(line) for line in file]


def events(data, workload, count, seed=0):
    """Each event's time and line. A web workload's line that comes round again is made new."""
    rng = random.Random(seed)
    pool = [(name, row["message"]) for name in WORKLOADS[workload] for row in rows(data, name)]
    rng.shuffle(pool)
    for position in range(count):
        name, line = pool[position % len(pool)]
        if workload == "web" and position >= len(pool):
            ending = "".join(rng.choices(ascii_lowercase, k=6))
            line = line.replace(" HTTP/1", f"{ending} HTTP/1", 1)
        time = START + position * STEP
        yield time, _redrawn(name, line, time, rng)


def windows_events(data, count, seed=0):
    """Sysmon's process events, one in seven of them hostile, with their long numbers redrawn."""
    rng = random.Random(seed)
    names = ("win_process.train", "win_process.test", "scenario_win_lsass")
    pool = [json.dumps(row) for name in names for row in rows(data, name)]
    rng.shuffle(pool)
    for position in range(count):
        drawn = defaultdict(lambda: str(rng.randrange(1000, 9999)))
        text = _LONG_NUMBER.sub(lambda it: drawn[it[0]], pool[position % len(pool)])  # noqa: B023
        yield json.loads(text) | {"@timestamp": (START + position * STEP).isoformat()}


def _redrawn(name, line, time, rng):
    def draw(number):
        return str(rng.randrange(10 ** len(number[0]))).zfill(len(number[0]))

    if name.startswith("web"):
        return _ACCESS_TIME.sub(f"{time:%d/%b/%Y:%H:%M:%S}", line, count=1)
    line = (_PID_OR_PORT if name.startswith("auth") else _DIGITS).sub(draw, line)
    line = _ISO_TIME.sub(f"{time:%Y-%m-%d %H:%M:%S}", line, count=1)
    return _SYSLOG_TIME.sub(f"{time:%b %d %H:%M:%S}", line, count=1)
