"""Hostile input must cost linear time and bounded memory: python -m benchmarks.limits"""

import random
import string
import tempfile
import time
from pathlib import Path

from benchmarks.timing import LOGWARDEN, timed
from logwarden.core.settings import Settings
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.database import Database
from tests.logs import request, ssh, sudo, syslog

MILLION = 1_000_000

CARRIERS = {
    "plain": lambda text: text,
    "url": lambda text: request(f"/a?b={text}"),
    "agent": lambda text: request(agent=text),
    "ssh": lambda text: ssh(user=text),
    "sshd": lambda text: syslog("sshd", f"Connection closed by authenticating user {text}"),
    "pam": lambda text: syslog("su", f"pam_unix(su:auth): authentication failure; {text}"),
    "sudo": sudo,
    "audit": lambda text: f"type=EXECVE msg=audit(1772445600.000:7): {text}",
    "nginx": lambda text: f"2026/03/02 10:00:00 [error] 5#0: {text}",
}
FILLERS = (
    *(" ", "a", "0", "1.", "%25", "&a", "&#", "\\", '"', "(", "../", "QUFB", 'a="', "a0=41 "),
    *(" from a", "mysql -pa ", "curl |", ", client: a", "/*", "password=", "IN= SRC=", " - "),
    *("?a=", "://a:", "net user ", "{", "x, "),
    ' [02/Mar/2026:10:00:00 +0000] "',
)


def growth(database):
    pipeline = Pipeline(Settings().without_llm(), database)

    def seconds(line):
        began = time.perf_counter()
        pipeline.process([("ref", line)])
        return time.perf_counter() - began

    results = []
    for name, carry in CARRIERS.items():
        for filler in FILLERS:
            small, large = (
                seconds(carry(filler * (size // len(filler)))) for size in (MILLION // 10, MILLION)
            )
            results.append((large, large / small, name, filler))
    slowest, ratio, name, filler = max(results)
    print(f"Slowest of {len(results)} lines of 1 MB: {slowest:.2f} s ({filler!r} in {name}).")
    print(f"That is {ratio:.0f} times what a tenth of it took.")


def flood(name, lines):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.log")
        with path.open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        timing = timed([*LOGWARDEN, "scan", path, "--out", folder, "--no-llm"], "1,000,000 events")
    print(f"A million distinct {name}: {timing.seconds:.0f} s, {timing.megabytes:.0f} MB.")


def one_incident(alerts):
    """sqlmap from one /16 network, with an alert for each address."""
    lines = (
        request("/", n // 20, address=f"203.0.{n // 250}.{n % 250}", agent="sqlmap/1.8")
        for n in range(alerts)
    )
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "input.log")).write_text("\n".join(lines))
        command = [*LOGWARDEN, "scan", path, "--out", folder, "--no-llm"]
        seconds = timed(command, f"{alerts:,} alerts in 1 incident").seconds
    print(f"One incident of {alerts:,} alerts: {seconds:.1f} s.")


def main():
    one_incident(5000)
    one_incident(50_000)
    rng = random.Random(0)

    def words():
        return " ".join(
            "".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(rng.randint(4, 12))
        )

    flood(
        "addresses",
        (ssh(seconds=n, address=f"10.{n >> 16}.{n >> 8 & 255}.{n & 255}") for n in range(MILLION)),
    )
    flood("templates", (syslog("app", words(), n) for n in range(MILLION)))
    with Database() as database:
        growth(database)


if __name__ == "__main__":
    main()
