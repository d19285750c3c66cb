"""More than one process: reading ahead, workers, and forwarders."""

import json
import os
import signal
import subprocess
import sys
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logwarden.cluster.search import Search
from logwarden.core.clock import now
from logwarden.inputs import files
from logwarden.runtime import backfill
from logwarden.runtime.demo import write_sample
from tests.detect.test_behaviour import DAY, HOUR, logins, routine
from tests.detect.test_other_tools import eve
from tests.logs import INJECTION, at, guesses, intrusion, request, ssh, sudo, syslog
from tests.rig import shipped, without_references
from tests.services import free_port, wait_for

WEEK = ("backfill", "--from", "2026-03-02", "--to", "2026-03-09", "--no-llm")


def eventful():
    """With windows that span slices, and with what only history can tell."""
    return [
        *routine(60),
        *logins(ssh("Accepted", 2 * DAY + 16 * HOUR, "ana", "192.0.2.7", "db01")),
        *guesses(200, 5 * HOUR, address="198.51.100.3"),
        *intrusion(),
    ]


def results(rig):
    incidents = (each["logwarden"] for each in rig.documents("incidents"))
    return without_references(rig.documents("alerts")), {
        it["id"]: it["timeline"] for it in incidents
    }


@pytest.fixture
def alone(rig, cli, monkeypatch):
    """What one process finds in `eventful`. Its indices and its state are then put aside."""
    rig.ingest(eventful())
    cli(*WEEK)
    found = results(rig)
    assert "Several unusual things at once" in [alert["rule"]["name"] for alert in found[0]]
    rig.cluster.request("DELETE", f"/{rig.name}-alerts,{rig.name}-incidents")
    monkeypatch.setenv("LOGWARDEN_STATE_DIR", "another")
    return found


def test_reading_files_ahead_changes_no_result_and_no_warning(scan, monkeypatch, tmp_path):
    words = map("".join, product("abcdefghijklmnop", repeat=3))
    all_new = "".join(f"{request(f'/{word}')}\n" for word in words).encode()
    content = request(INJECTION).encode() + b"\n" + all_new
    content += write_sample(tmp_path).read_bytes() + b'{"cut off": \n'
    runs = []
    for threshold in (0, 10**12):
        monkeypatch.setattr(files, "READ_AHEAD_BYTES", threshold)
        runs.append(scan(content, "--no-llm"))

    ahead, plain = ((run.alerts, run.verdicts, run.summary) for run in runs)
    assert ahead == plain
    assert runs[0].alerts and "not a valid JSON object" in runs[0].output


def test_reading_a_cluster_ahead_changes_no_result(rig, cli, alone, monkeypatch):
    monkeypatch.setattr(backfill, "READ_AHEAD_EVENTS", 0)

    cli(*WEEK)

    assert results(rig) == alone


def test_workers_find_what_one_process_does(rig, cli, alone):
    rig.ingest([{"@timestamp": "2026-03-03T00:00:00Z"}])

    output = cli(*WEEK, "--workers", 2).output

    assert results(rig) == alone
    assert f"{len(eventful())} events read, 1 skipped" in output


@pytest.fixture
def dask(rig):
    """Starts a real scheduler, and returns its address and a function that adds a worker."""

    def start(*arguments, **options):
        command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1", "--no-dashboard"]
        process = rig.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        rig.callback(process.kill)
        return process

    address = f"tcp://127.0.0.1:{(port := free_port())}"
    start("scheduler", f"--port={port}", "--dashboard-address=127.0.0.1:0")
    return address, lambda **options: start(
        "worker", address, "--no-nanny", "--nthreads=2", **options
    )


def test_a_dask_worker_that_is_killed_midway_costs_nothing(rig, alone, dask):
    address, add_worker = dask
    # Its rule cache is written as it takes up its first slice, which is the moment to kill it.
    doomed = add_worker(env=os.environ | {"XDG_CACHE_HOME": "doomed"})
    command = [sys.executable, "-m", "logwarden", *WEEK, "--scheduler", address, "--workers", "4"]

    with subprocess.Popen(command) as job:
        wait_for(Path("doomed").exists, seconds=60)
        os.kill(doomed.pid, signal.SIGKILL)
        add_worker()
        assert job.wait(90) == 0

    assert results(rig) == alone


def test_a_dask_worker_with_other_rules_is_refused(rig, cli, dask):
    address, add_worker = dask
    rig.ingest(intrusion())
    for folder in ("mine", "elsewhere/mine"):
        Path(folder).mkdir(parents=True)
    rule = {"title": "Ticks", "logsource": {"product": "linux"}}
    rule["detection"] = {"words": ["tick"], "condition": "words"}
    Path("mine/ticks.yml").write_text(json.dumps(rule))
    Path("elsewhere/mine/ticks.yml").write_text(json.dumps(rule).replace("tick", "tock"))
    add_worker(cwd="elsewhere")

    result = cli(*WEEK, "--scheduler", address, "--rules", "mine", status=2)

    assert "worker's rules, exceptions or models differ" in result.output


@given(st.lists(st.integers(1000, 1100) | st.integers(1000, 10**9)), st.integers(1, 9))
def test_slices_cover_the_range_once_and_are_no_larger_than_they_must_be(times, size):
    def histogram(start, end, width):
        bars = sorted(time // width * width for time in times if start <= time < end)
        return {bar: bars.count(bar) for bar in bars}

    search = SimpleNamespace(histogram=histogram)
    search.slices = partial(Search.slices, search)

    spans = list(search.slices(999, 10**9 + 1, size))

    assert sum(span.events for span in spans) == len(times)
    assert all(one.end <= other.start for one, other in pairwise(spans))
    for start, end, events in spans:
        inside = [time for time in times if start <= time < end]
        assert len(inside) == events and (events <= size or len(set(inside)) == 1)


def test_an_incident_joins_across_daemons_and_a_forwarders_secrets_do_not_linger(rig, cli, scan):
    web = [request(INJECTION), *(request(f"/{n}", n) for n in range(50))]
    hosts = [*guesses(30, 60), ssh("Accepted", 100, "deploy"), sudo("/bin/cat /etc/shadow", 130)]
    rig.ingest(web, "logs-web")
    rig.ingest(hosts, "logs-hosts")
    rig.ingest([syslog("app", "tick")], "logs-other")

    def run(source, *options):
        cli("run", "--once", "--since", "2026-03-01", "--index", f"{rig.name}-{source}", *options)

    run("logs-web", "--forward")
    run("logs-hosts", "--forward")
    assert rig.documents("alerts") == []
    run("logs-other")

    assert len(rig.documents("incidents")) == 1
    assert without_references(rig.documents("alerts")) == without_references(
        scan(web + hosts).alerts
    )
    assert rig.documents("parcels") == []
    assert len(json.loads(cli("status", "--json").stdout)["sources"]) == 3


def test_every_path_gives_the_same_alerts_and_incidents(rig, cli, scan, monkeypatch):
    def summary(alerts, incidents):
        timelines = {it["event"]["id"]: it["logwarden"]["alert_ids"] for it in incidents}
        return without_references(alerts), timelines

    def through(*commands):
        monkeypatch.setenv("LOGWARDEN_STATE_DIR", str(len(results)))
        for command in commands:
            cli(*command)
        results.append(summary(rig.documents("alerts"), rig.documents("incidents")))
        rig.cluster.request("DELETE", f"/{rig.name}-alerts,{rig.name}-incidents,{rig.name}-status")

    # A new template, a rate spike and a new account make one alert. So does another tool's.
    spike = [syslog("cron", "job done", 2 * DAY + n % 500, "db01") for n in range(400)]
    new = [
        syslog("app", "job lost", 2 * DAY + 9, "db01"),
        ssh("Accepted", 2 * DAY + 20, "zoe", host="db01"),
    ]
    usual = [syslog("app", "job kept", n * HOUR, "db01") for n in range(40)]
    beacon = {"@timestamp": at(0).isoformat()} | eve(src_ip="10.0.0.23", dest_ip="192.0.2.99")
    lines = sorted(
        [*eventful(), *usual, *spike, *new], key=lambda line: shipped(line)["@timestamp"]
    )
    rig.ingest([beacon, *lines])
    rig.ingest([{"@timestamp": "2020-01-01", "message": "tick"}], "other")
    scanned = scan([beacon, *map(shipped, lines)], "--no-llm")
    results = [summary(scanned.alerts, scanned.incidents)]
    once = ("run", "--once", "--no-llm", "--since", "2026-03-01")

    through(WEEK)
    through((*WEEK, "--workers", 2))
    through(once)
    through((*once, "--forward"), (*once, "--index", f"{rig.name}-other"))

    assert "earlier peak rate" in str(results[0]) and "Beacon" in scanned.names
    assert results == [results[0]] * 5


def test_a_forwarder_keeps_what_the_cluster_would_not_take(rig, cli):
    def block(is_blocked):
        rig.cluster.request("PUT", f"/{rig.name}-parcels/_settings", {"blocks.write": is_blocked})

    forward = ("run", "--once", "--forward", "--since", "2026-03-01", "--index", f"{rig.name}-web")
    rig.ingest([request()], "web")
    rig.ingest([syslog("app", "tick")])
    cli(*forward)
    rig.ingest([{"@timestamp": 0, "logwarden": {"id": "x", "parcel": "cut off"}}], "parcels")
    rig.ingest([shipped(request(INJECTION), now())], "web")

    block(True)
    cli(*forward, status=1)
    block(False)
    cli(*forward)

    assert "is damaged" in cli("run", "--once").output
    assert rig.evidence_count() == 1
