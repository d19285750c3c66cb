"""No event lost or doubled under kills and faults: python -m benchmarks.faults

Every event is an attack, so the alerts' counts add up to the number of events, host by host.
"""

import os
import random
import resource
import time
from collections import Counter

import click

from benchmarks.environment import real_cluster
from logwarden.core.clock import as_iso, now
from logwarden.core.records import HOUR
from tests.logs import sudo
from tests.proxy import Proxy, random_faults
from tests.rig import logged, shipped
from tests.scripted_ollama import ScriptedOllama
from tests.services import wait_for

TIED = 50_000


def ingest(rig, rng, count, sent, moment=None):
    """Some with an ingest time and some without, some of them late, over three indices."""
    for index in "abc":
        documents = []
        for _ in range(count // 3 + (index == "a") * (count % 3)):
            host = f"host{rng.randrange(20)}"
            sent[host] += 1
            late = rng.randrange(HOUR) if rng.random() < 0.002 else rng.randrange(2000)
            arrival = {"event": {"ingested": as_iso(now())}} if index == "a" and not moment else {}
            documents.append(
                shipped(sudo("/bin/cat /etc/shadow", host=host), moment or now() - late, **arrival)
            )
        rig.ingest(documents, f"logs-{index}")


def counted(rig):
    counts = Counter()
    for alert in rig.documents("alerts"):
        counts[alert["host"]["name"]] += alert["logwarden"]["count"]
    return counts


@click.command()
@click.option("--events", default=1_000_000, show_default=True)
@click.option("--kills", default=100, show_default=True)
def main(events, kills):
    rng, sent = random.Random(0), Counter()
    with (
        real_cluster() as (server, rig, _),
        Proxy(server.url).running() as proxy,
        ScriptedOllama().running() as llm,
    ):
        proxy.fault = random_faults(rng, 0.03)
        llm.judge = lambda event: time.sleep(600)
        os.environ |= {
            "LOGWARDEN_ELASTICSEARCH__URL": proxy.url,
            "LOGWARDEN_OLLAMA__URL": llm.url,
            "LOGWARDEN_OLLAMA__ENABLED": "true",
            "LOGWARDEN_DAEMON__POLL_SECONDS": "0.5",
        }
        ingest(rig, rng, TIED, sent, moment=now())
        for left in range(kills, 0, -1):
            daemon = rig.start_daemon("--since", "now-2h")
            ingest(rig, rng, (events - sent.total()) // left, sent)
            logged(daemon, "Following")
            if left % 10 == 5:  # as on a full disk, no file can grow
                resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (10_000, 10_000))
            if left % 40 == 20:
                server.stop()
                server.start()
            time.sleep(rng.uniform(0, 3))
            daemon.kill()
            proxy.requests.clear()
        rig.start_daemon()
        wait_for(lambda: time.sleep(5) or counted(rig).total() >= sent.total(), seconds=1200)
        time.sleep(20)
        found = counted(rig)
    lost, doubled = (sent - found).total(), (found - sent).total()
    print(f"{sent.total():,} events, {kills} kills: {lost} lost, {doubled} doubled.")
    raise SystemExit(bool(lost or doubled))


if __name__ == "__main__":
    main()
