"""Speed and memory beside the baselines, in one run: python -m benchmarks.speed DATA_DIR"""

import json
import os
import sys
import tarfile
import tempfile
from itertools import islice
from pathlib import Path

import click

from benchmarks import workloads
from benchmarks.elastalert import time_elastalert
from benchmarks.environment import real_cluster
from benchmarks.timing import LOGWARDEN, timed
from logwarden.cluster.client import Cluster
from logwarden.core.settings import ClusterSettings
from tests import logs

BASELINE = [sys.executable, "-m", "benchmarks.baselines"]


def show(work, count, timing, **baselines):
    ratios = ", ".join(f"{t.seconds / timing.seconds:.2f}x {name}" for name, t in baselines.items())
    rate = count / timing.seconds
    print(f"| {work} | {count:,} | {rate:,.0f} | {timing.megabytes:.0f} | {ratios} |", flush=True)


def side_by_side(count, *runs):
    """In turns, and each one's best of three unless they are long."""
    rounds = [[run() for run in runs] for _ in range(3 if count < 1_000_000 else 1)]
    return map(min, zip(*rounds, strict=True))


def written(path, lines):
    with path.open("w", encoding="utf-8") as file:
        return sum(bool(file.write(f"{line}\n")) for line in lines)


def scanning(path, count, *options):
    command = [*LOGWARDEN, "scan", path, "--out", path.parent, "--no-llm", *options]
    return lambda: timed(command, f"{count:,} event")


def scans(data, count, work, kinds, **_):
    path = work / "input.log"
    for workload in kinds:
        lines = written(path, (line for _, line in workloads.events(data, workload, count)))
        drain, scan = side_by_side(
            lines, lambda: timed([*BASELINE, "drain", path]), scanning(path, lines)
        )
        show(f"Drain3 alone, {workload}", lines, drain)
        show(f"`scan`, {workload}", lines, scan, Drain3=drain)


def windows(data, count, work, **_):
    with tarfile.open(data / "sigma/rules.tar.gz") as archive:
        archive.extractall(work / "sigma", filter="data")
    path, rules = work / "input.ndjson", ("--rules", work / "sigma")
    written(path, map(json.dumps, workloads.windows_events(data, 1)))
    first, again = (scanning(path, 1, *rules)().seconds for _ in range(2))
    written(path, map(json.dumps, workloads.windows_events(data, count)))
    without, with_all = side_by_side(count, scanning(path, count), scanning(path, count, *rules))
    show("`scan`, Windows", count, without)
    show("The same with SigmaHQ's rules", count, with_all, without=without)
    print(f"| One event with those rules | | | | {first:.1f} s at first, then {again:.1f} s |")


def load(url, index, events):
    cluster = Cluster(ClusterSettings(url=url, timeout_seconds=600))
    fields = {"@timestamp": {"type": "date"}, "message": {"type": "match_only_text"}}
    cluster.request("PUT", f"/{index}", {"mappings": {"properties": fields}})
    while batch := list(islice(events, 10_000)):
        documents = [
            {"@timestamp": time, "message": line, "host": {"name": "h"}} for time, line in batch
        ]
        body = [part for document in documents for part in ({"index": {}}, document)]
        assert not cluster.request("POST", f"/{index}/_bulk", body)["errors"]
    cluster.request("POST", f"/{index}/_refresh")
    cluster.request("POST", f"/{index}/_forcemerge", max_num_segments="5")


def backfills(data, count, work, kinds, elastalert):
    start = (workloads.START - 5 * workloads.STEP).isoformat()
    end = (workloads.START + (count + 5) * workloads.STEP).isoformat(timespec="seconds")

    def compare(workload, url):
        load(url, index := f"benchmark-logs-{workload}", workloads.events(data, workload, count))
        command = [*LOGWARDEN, "backfill", "--index", index, "--from", start, "--to", end]

        def backfill(*options):
            for state in Path(os.environ["LOGWARDEN_STATE_DIR"]).glob("*.db*"):
                state.unlink()
            return timed([*command, *options], f"{count:,} events read")

        def page():
            return timed([*BASELINE, "paging", index], f"{count} events")

        page()  # warms the server up
        paging, shared, alone = side_by_side(count, page, lambda: backfill("--workers=2"), backfill)
        baselines = {"bare paging": paging}
        if elastalert:
            baselines["ElastAlert2"] = time_elastalert(elastalert, url, index, start, end, count)
        for name, timing in baselines.items():
            show(f"{name}, {workload}", count, timing)
        show(f"`backfill`, {workload}", count, alone, **baselines)
        show(f"`backfill --workers 2`, {workload}", count, shared, **baselines)
        size = sum(it.stat().st_size for it in Path(os.environ["LOGWARDEN_STATE_DIR"]).glob("*.db"))
        print(f"| Its state file | | | {size / 2**20:.0f} | |")

    with real_cluster() as (server, _, _):
        for workload in kinds:
            if workload != "web":
                compare(workload, server.url)


def commands(data, count, work, **_):
    addresses = (f"198.18.{n // 250}.{n % 250}" for n in range(5000))
    written(
        path := work / "input.log", (logs.request(logs.INJECTION, address=a) for a in addresses)
    )
    timed([*LOGWARDEN, "scan", path, "--out", work, "--no-llm"], "5,000 alerts")
    for name, arguments in {
        "`--help`": ["--help"],
        "`explain`": ["explain", logs.request(logs.INJECTION), "--no-llm"],
        "`report` of 5,000 alerts": ["report", "--scan", work, "--out", work / "again.html"],
    }.items():
        best = min(timed([*LOGWARDEN, *arguments]).seconds for _ in range(3))
        print(f"| {name} | | | | {best:.2f} s |")


PARTS = {each.__name__: each for each in (scans, windows, backfills, commands)}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--events", default=400_000, show_default=True)
@click.option("--elastalert", metavar="PROGRAM", help="ElastAlert2, in its own environment.")
@click.option("--only", type=click.Choice(PARTS), multiple=True)
@click.option("--lines", "kinds", type=click.Choice(workloads.WORKLOADS), multiple=True)
def main(data, events, elastalert, only, kinds):
    print("| Work | Events | A second | Peak MB | Ratio |\n|---|--:|--:|--:|---|")
    for name in only or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["LOGWARDEN_STATE_DIR"] = f"{folder}/state"
            choices = {"kinds": kinds or workloads.WORKLOADS, "elastalert": elastalert}
            PARTS[name](data, events, Path(folder), **choices)


if __name__ == "__main__":
    main()
