"""The daemon under load and at rest: python -m benchmarks.live DATA_DIR"""

import os
import statistics
import time
from itertools import islice
from pathlib import Path

import click
import psutil

from benchmarks import workloads
from benchmarks.environment import real_cluster
from benchmarks.timing import megabytes_of
from logwarden.core.clock import as_iso, now
from tests.logs import INJECTION, request
from tests.rig import logged


def cpu_seconds(daemon):
    return sum(psutil.Process(daemon.pid).cpu_times()[:2])


def under_load(rig, lines, rate, seconds):
    """Each second's events hold one attack from a new address. Returns the wait for each alert."""
    indexed, waits, began = {}, {}, time.monotonic()
    for second in range(seconds + 60):
        if second < seconds:
            address = f"198.18.{second // 250}.{second % 250}"
            batch = [request(INJECTION, address=address), *islice(lines, rate - 1)]
            documents = ({"@timestamp": as_iso(now()), "message": line} for line in batch)
            body = [part for document in documents for part in ({"index": {}}, document)]
            indexed[address] = time.monotonic()
            assert not rig.cluster.request("POST", "/benchmark-logs/_bulk", body)["errors"]
        ours = {"size": 10_000, "_source": ["source.ip"]}
        ours["query"] = {"term": {"source.ip": "198.18.0.0/16"}}
        for hit in rig.cluster.hits("benchmark-alerts", ours):
            address = hit["_source"]["source"]["ip"]
            waits.setdefault(address, time.monotonic() - indexed[address])
        if len(waits) == seconds:
            assert max(indexed.values()) - began < seconds * 1.05, "The load could not be sent."
            return list(waits.values())
        time.sleep(max(0, began + second + 1 - time.monotonic()))
    raise TimeoutError(f"{seconds - len(waits)} attacks had no alert a minute after the last.")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rate", default=5000, show_default=True, help="Events a second.")
@click.option("--seconds", default=120, show_default=True)
@click.option("--forward", is_flag=True, help="Let a forwarder read the load.")
def main(data, rate, seconds, forward):
    lines = iter([line for _, line in workloads.events(data, "mixed", rate * seconds)])
    with real_cluster() as (_, rig, _):
        fields = {"@timestamp": {"type": "date"}, "message": {"type": "match_only_text"}}
        for index in ("logs", "other"):
            rig.cluster.request("PUT", f"/benchmark-{index}", {"mappings": {"properties": fields}})
        daemons = {"The daemon": rig.start_daemon(*["--index", "benchmark-other"] * forward)}
        if forward:
            daemons["The forwarder"] = rig.start_daemon("--forward")
        for daemon in daemons.values():
            logged(daemon, "Following")
        time.sleep(10)

        def shares(work):
            before, began = list(map(cpu_seconds, daemons.values())), time.monotonic()
            result = work()
            for (name, daemon), used in zip(daemons.items(), before, strict=True):
                share = (cpu_seconds(daemon) - used) / (time.monotonic() - began)
                print(f"  {name} uses {share:.1%} of a core and {megabytes_of(daemon.pid):.0f} MB.")
            return result

        print(f"At {rate:,} events a second:")
        waits = shares(lambda: under_load(rig, lines, rate, seconds))
        median, tail = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
        print(f"  From indexing to a searchable alert: median {median:.1f} s, 95% in {tail:.1f} s.")
        time.sleep(10)
        print("At rest:")
        shares(lambda: time.sleep(30))
        state = Path(os.environ["LOGWARDEN_STATE_DIR"]).glob("*.db*")
        print(f"The state holds {sum(each.stat().st_size for each in state) / 2**20:.0f} MB.")


if __name__ == "__main__":
    main()
