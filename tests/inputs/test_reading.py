"""A cluster is read whole and unharmed, and what cannot be read is named."""

import json

import pytest

from logwarden.cluster import search
from logwarden.core.clock import now
from logwarden.core.records import DAY as A_DAY
from tests.logs import at, guesses, syslog
from tests.proxy import as_elasticsearch
from tests.rig import shipped
from tests.runtime.test_backfill import DAY
from tests.runtime.test_faults import ATTACK, once

ONCE = ("run", "--once", "--since", "2026-03-01")
NOWHERE = {"settings": {"index.routing.allocation.require._name": "no such node"}}
each_reader = pytest.mark.parametrize("command", [DAY, ONCE], ids=["backfill", "run"])


@pytest.mark.parametrize("small", [0, 2000])
def test_large_documents_come_in_small_pages(rig, proxy, cli, monkeypatch, small):
    def measure(request):
        status, content = proxy.forward(request)
        sizes.append(len(content))
        return status, content

    monkeypatch.setattr(search, "PAGE_BYTES", 1_000_000)
    mappings = {"dynamic": "false", "properties": {"@timestamp": {"type": "date"}}}
    rig.cluster.request("PUT", f"/{rig.name}-logs", {"mappings": mappings})
    rig.ingest([syslog("app", "tick", -1)] * small + [shipped(ATTACK, pad="x" * 20_000)] * 500)
    sizes, proxy.fault = [], measure

    cli(*DAY)

    assert rig.evidence_count() == 500
    assert max(sizes) < 1_100_000


def test_a_pattern_with_more_shards_than_a_node_will_hold_open_is_read(rig, cli):
    def allow(contexts):
        limits = {"search.max_open_scroll_context": contexts}
        rig.cluster.request("PUT", "/_cluster/settings", {"transient": limits})

    for week in range(12):
        rig.ingest([shipped(ATTACK, 1772445600000 - week * 7 * A_DAY)], f"logs-{week}")
    rig.callback(allow, None)
    allow(4)

    cli("backfill", "--from", "2025-01-01")

    assert rig.evidence_count() == 12


@each_reader
@pytest.mark.parametrize(("name", "status"), [("2025.01.01", 0), ("2026.03.02", 1), ("old", 1)])
def test_an_unavailable_shard_stops_nothing_and_is_named_if_it_matters(
    rig, cli, command, name, status
):
    rig.ingest(guesses(5))
    rig.cluster.request("PUT", f"/{rig.name}-logs-{name}", NOWHERE, wait_for_active_shards="0")

    output = cli(*command, status=status).output

    assert (f"{name} has a shard that is unavailable" in output) == bool(status)
    assert rig.evidence_count() == 5


@each_reader
@pytest.mark.parametrize(
    "times", [{"time": at(0).isoformat()}, {"@timestamp": 1772445600}, {"@timestamp": "noon"}]
)
def test_an_index_whose_events_have_no_usable_time_is_named(rig, cli, command, times):
    rig.ingest(guesses(5))
    rig.ingest([{"message": ATTACK, **times}] * 3, "logs-odd")

    assert f"3 events in {rig.name}-logs-odd" in cli(*command, status=1).output
    assert rig.evidence_count() == 5


def test_a_few_events_without_a_time_are_counted_and_fail_nothing(rig, cli):
    rig.ingest([*guesses(5), {"message": ATTACK}])

    assert "Not read: 1 event in" in cli(*DAY).output


@each_reader
def test_an_index_that_is_closed_in_mid_read_is_missed_aloud_and_read_later(
    rig, proxy, cli, monkeypatch, command
):
    def close(request):
        rig.cluster.request("POST", f"/{rig.name}-logs-b/_close")

    monkeypatch.setattr(search, "PAGE_SIZE", 10)
    for index in ("logs-a", "logs-b"):
        rig.ingest([shipped(ATTACK, now() - 1000)] * 50, index)
    command = command if command == ONCE else DAY[:3]
    proxy.fault = once("/_search/scroll", close)
    assert "An index was closed or deleted" in cli(*command, status=1).output
    assert f"Closed, and not read: {rig.name}-logs-b" in cli(*command).output

    rig.cluster.request("POST", f"/{rig.name}-logs-b/_open")
    cli(*command)

    assert rig.evidence_count() == 100


@each_reader
def test_a_skipped_remote_cluster_is_named(rig, cli, closed_url, command):
    def connect(seed, skips):
        remote = {"seeds": seed, "skip_unavailable": skips}
        rig.cluster.request(
            "PUT", "/_cluster/settings", {"transient": {f"cluster.remote.{rig.name}": remote}}
        )

    rig.callback(connect, None, None)
    connect([closed_url.removeprefix("http://")], True)
    rig.ingest(guesses(5))

    output = cli(*command, "--index", f"{rig.name}-logs,{rig.name}:logs-*", status=1).output

    assert "1 remote cluster did not answer" in output
    assert rig.evidence_count() == 5


@each_reader
@pytest.mark.parametrize("is_elasticsearch", [False, True])
def test_a_pattern_that_the_account_cannot_see_is_named(rig, proxy, cli, command, is_elasticsearch):
    rig.ingest(guesses(5))
    if is_elasticsearch:
        proxy.fault = as_elasticsearch(lacking="read")

    result = cli(
        *command, "--index", f"{rig.name}-logs,{rig.name}-hidden-*", status=is_elasticsearch
    )

    said = next(line for line in result.output.splitlines() if "hidden-*" in line)
    assert "this account" in said
    assert rig.evidence_count() == 5


def test_no_search_sorts_on_ids(rig, proxy, cli):
    rig.ingest([ATTACK] * 10)

    cli(*DAY)

    sorts = [json.loads(it.body).get("sort") for it in proxy.requests if "/_search?" in it.target]
    assert any(sorts) and "_id" not in str(sorts)
