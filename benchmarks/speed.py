"""Speed and memory beside the baselines, in one run: python -m benchmarks.speed DATA_DIR"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click
import yaml

from benchmarks import workloads
from benchmarks.environment import real_cluster
from logwarden.cluster.client import Cluster
from logwarden.settings import ClusterSettings

INDEX = "benchmark-logs"
LOGWARDEN = [sys.executable, "-m", "logwarden"]
BASELINE = [sys.executable, "-m", "benchmarks.baselines"]


@dataclass(order=True)
class Timing:
    seconds: float
    megabytes: float


def timed(command, expect="", stop_there=False):
    """Times the whole process, start-up included, and checks that it says what is expected."""
    began, output = time.perf_counter(), ""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    for line in process.stdout:
        output += line
        if stop_there and expect in line:
            process.kill()
            break
    _, status, usage = os.wait4(process.pid, 0)
    assert expect in output and (stop_there or status == 0), output[-2000:]
    return Timing(time.perf_counter() - began, usage.ru_maxrss / 1024)


def show(work, count, timing, **baselines):
    ratios = ", ".join(f"{t.seconds / timing.seconds:.2f}x {name}" for name, t in baselines.items())
    rate = count / timing.seconds
    print(f"| {work} | {count:,} | {rate:,.0f} | {timing.megabytes:.0f} | {ratios} |")


def compare_scan(data, workload, count, work):
    path = work / "input.log"
    with path.open("w", encoding="utf-8") as file:
        events = workloads.events(data, workload, count)
        count = sum(bool(file.write(f"{line}\n")) for _, line in events)
    command = [*LOGWARDEN, "scan", path, "--out", work, "--no-llm"]
    runs = [
        (timed([*BASELINE, "drain", path]), timed(command, f"{count:,} events read"))
        for _ in range(3)
    ]
    drain, scan = map(min, zip(*runs, strict=True))
    show(f"Drain3 alone, {workload}", count, drain)
    show(f"`scan`, {workload}", count, scan, Drain3=drain)


def load(url, events):
    cluster = Cluster(ClusterSettings(url=url, timeout_seconds=600))
    fields = {"@timestamp": {"type": "date"}, "message": {"type": "match_only_text"}}
    cluster.request("PUT", f"/{INDEX}", {"mappings": {"properties": fields}})
    while batch := list(islice(events, 10_000)):
        documents = [
            {"@timestamp": time, "message": line, "host": {"name": "h"}} for time, line in batch
        ]
        body = [part for document in documents for part in ({"index": {}}, document)]
        assert not cluster.request("POST", f"/{INDEX}/_bulk", body)["errors"]
    cluster.request("POST", f"/{INDEX}/_refresh")
    cluster.request("POST", f"/{INDEX}/_forcemerge", max_num_segments="5")


def time_elastalert(program, url, start, end, count, work):
    """One unfiltered frequency rule, over the range in one query. Its idle wait is left out."""
    rule = {"name": "all", "type": "frequency", "index": INDEX, "filter": [], "alert": "debug"}
    rule |= {"num_events": 10**9, "timeframe": {"minutes": 10}}
    config = {
        "es_host": "127.0.0.1",
        "es_port": int(url.rpartition(":")[2]),
        "rules_folder": str(work / "rules"),
        "writeback_index": "elastalert",
        "run_every": {"minutes": 1},
        "buffer_time": {"days": 365},
        "max_scrolling_count": 0,
    }
    (work / "rules").mkdir()
    (work / "rules/all.yaml").write_text(yaml.safe_dump(rule))
    (work / "config.yaml").write_text(yaml.safe_dump(config))
    timed([f"{program}-create-index", "--config", work / "config.yaml"])
    command = [
        program,
        "--config",
        work / "config.yaml",
        "--verbose",
        "--start",
        start,
        "--end",
        end,
    ]
    return timed(command, f": {count} query hits", stop_there=True)


def compare_backfill(data, count, elastalert):
    start = (workloads.START - 5 * workloads.STEP).isoformat()
    end = (workloads.START + (count + 5) * workloads.STEP).isoformat(timespec="seconds")
    with real_cluster() as (server, _, work):
        load(server.url, workloads.events(data, "mixed", count))
        for _ in ("to warm the server up", "measured"):
            paging = timed([*BASELINE, "paging", INDEX], f"{count} events")
        baselines = {"bare paging": paging}
        if elastalert:
            baselines["ElastAlert2"] = time_elastalert(
                elastalert, server.url, start, end, count, work
            )
        command = [*LOGWARDEN, "backfill", "--index", INDEX, "--from", start, "--to", end]
        backfill = timed([*command, "--no-llm"], f"{count:,} events read")
    for name, timing in baselines.items():
        show(f"{name}, mixed", count, timing)
    show("`backfill`, mixed", count, backfill, **baselines)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--events", default=400_000, show_default=True)
@click.option("--elastalert", metavar="PROGRAM", help="ElastAlert2, in its own environment.")
@click.option("--only", type=click.Choice(["scan", "backfill"]))
def main(data, events, elastalert, only):
    print("| Work | Events | A second | Peak MB | Ratio |\n|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        for workload in workloads.WORKLOADS if only != "backfill" else ():
            compare_scan(data, workload, events, Path(folder))
        if only != "scan":
            compare_backfill(data, events, elastalert)


if __name__ == "__main__":
    main()
