"""Faults between logwarden and the real cluster. None may lose or double an event."""

import json
import random
import resource
import time

import pytest

from logwarden.cluster import search
from tests.logs import guesses, intrusion, sudo
from tests.proxy import CUT_AFTER, as_elasticsearch, random_faults
from tests.rig import logged
from tests.runtime.test_backfill import DAY
from tests.services import wait_for

ATTACK = sudo("/bin/cat /etc/shadow")


def once(wanted, fault, after=0):
    """Applies the fault to one request, after letting some like it pass."""
    seen = []

    def inject(request):
        if request.target.startswith(wanted):
            seen.append(request)
            return fault(request) if len(seen) == after + 1 else None
        return None

    return inject


def test_kills_and_network_faults_lose_and_double_nothing(rig, proxy):
    rng = random.Random(0)
    proxy.fault = random_faults(rng, 0.05)
    for _ in range(4):
        daemon = rig.start_daemon()
        logged(daemon, "Following")
        for _ in range(3):
            rig.ingest_now([ATTACK] * 1000)
            time.sleep(rng.random() / 2)
        daemon.kill()

    rig.start_daemon()

    wait_for(lambda: rig.evidence_count() >= 12_000, seconds=60)
    time.sleep(1)
    assert rig.evidence_count() == 12_000


@pytest.mark.parametrize("loss", ["expired", "partial", "cut", "garbled"])
def test_a_lost_page_is_read_again(rig, proxy, cli, monkeypatch, loss):
    def lose(request):
        if loss == "expired":
            rig.cluster.request(
                "DELETE", "/_search/scroll", {"scroll_id": json.loads(request.body)["scroll_id"]}
            )
        partial = {"timed_out": False, "_shards": {"failed": 1}, "hits": {"hits": []}}
        return {"partial": (200, partial), "cut": CUT_AFTER, "garbled": (200, b'{"hits')}.get(loss)

    monkeypatch.setattr(search, "PAGE_SIZE", 10)
    rig.ingest([ATTACK] * 45)
    proxy.fault = once("/_search/scroll", lose, after=1)

    assert "45 events read" in cli(*DAY).output
    assert rig.evidence_count() == 45


def test_overloaded_bulk_items_are_sent_again(rig, proxy, cli):
    def overloaded(request):
        item = {
            "update": {
                "_index": "a",
                "status": 429,
                "error": {"type": "rejected", "reason": "busy"},
            }
        }
        return 200, {"errors": True, "items": [item] * (request.body.count(b"\n") // 2)}

    rig.ingest(guesses(5))
    proxy.fault = once("/_bulk", overloaded)

    cli(*DAY)

    assert rig.evidence_count() == 5


def test_a_write_that_was_never_acknowledged_is_not_doubled(rig, proxy, cli):
    rig.ingest(intrusion())
    proxy.fault = once("/_bulk", lambda request: CUT_AFTER)

    cli(*DAY)

    assert (len(rig.documents("alerts")), len(rig.documents("incidents"))) == (5, 2)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux.")
def test_a_full_disk_delays_events_and_loses_none(rig):
    rig.ingest_now([ATTACK])
    daemon = rig.start_daemon()
    rig.wait_for_alerts(1)
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    rig.ingest_now([ATTACK] * 500)
    logged(daemon, "Cannot use")

    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    wait_for(lambda: rig.evidence_count() == 501)


def test_a_hanging_model_delays_neither_alerts_nor_stopping(rig, llm):
    llm.judge = lambda event: time.sleep(60)
    rig.ingest_now([sudo("/bin/ls")])
    daemon = rig.start_daemon()
    wait_for(lambda: llm.asked)

    rig.ingest_now([ATTACK])

    rig.wait_for_alerts(1, seconds=20)
    daemon.terminate()
    assert daemon.wait(20) == 0


def test_on_elasticsearch_the_privileges_are_checked(rig, proxy, cli):
    rig.ingest(intrusion())
    proxy.fault = as_elasticsearch()

    assert "22 events read" in cli(*DAY).output
    assert "lacks write" in cli("doctor", status=1).output


def test_the_read_rate_limit_paces_the_pages(rig, cli, monkeypatch):
    pauses = []
    monkeypatch.setattr(search.time, "sleep", pauses.append)
    monkeypatch.setenv("LOGWARDEN_ELASTICSEARCH__MAX_EVENTS_PER_SECOND", "0.01")
    rig.ingest(guesses(5))

    cli(*DAY)

    assert sum(pauses) == pytest.approx(500, abs=30)
