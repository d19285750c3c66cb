"""The classifier learns from a site's labels, and cannot be blinded by them."""

from itertools import count

import pytest

from logwarden.detect.classifier.model import SHIPPED
from logwarden.detect.classifier.retraining import PROBES, SiteTrainer
from logwarden.store.learning import Labelled
from tests.logs import INJECTION, request, sudo, syslog
from tests.scripted_ollama import answer

ONCE = ("run", "--once", "--no-llm")
NAMES = ("alpha", "bravo", "delta", "echo", "golf", "hotel", "india", "kilo", "lima", "mike")


@pytest.fixture
def alerts_on(rig, cli):
    """Has the daemon read the line, from a host and address of its own."""
    numbers = count(1)

    def read(line):
        host = f"probe{next(numbers)}"
        rig.ingest_now([line(host=host, address=f"192.0.2.{host[5:]}")], host={"name": host})
        cli(*ONCE)
        return rig.documents("alerts", {"term": {"host.name": host}})

    return read


def implant(name):
    return lambda host="db01", address="": sudo(f"/opt/zorblat --beacon {name}", host=host)


def test_missed_attacks_are_learned_explained_and_can_be_rolled_back(rig, cli, alerts_on):
    assert alerts_on(implant("first")) == []
    for name in NAMES:
        cli("model", "missed", implant(name)())
    assert "Adopted" in cli(*ONCE).output

    (alert,) = alerts_on(implant("unseen"))
    assert "as in events that were labelled hostile" in alert["logwarden"]["explanation"]
    assert alerts_on(lambda host, address: sudo("/usr/bin/apt-get update", host=host)) == []
    assert "adopted" in cli("model", "history").output

    assert "Withdrew model 1 and 10 labels" in cli("model", "rollback").output
    assert "no new labels" in cli("model", "retrain").output
    assert alerts_on(implant("unseen")) == []
    assert "No retrained model" in cli("model", "rollback", status=1).output


def test_false_positives_are_unlearned_without_opening_a_way_round(rig, cli, alerts_on):
    def embed(name, then=""):
        query = f"/cms?embed=<script+src=/static/widgets/{name}.js></script>{then}"
        return lambda host="", address="": request(query, address=address)

    rig.ingest_now(embed(name)(address=f"10.0.0.{n}") for n, name in enumerate(NAMES))
    cli(*ONCE)
    labelled = rig.documents("alerts")
    assert len(labelled) == len(NAMES)
    for alert in labelled:
        cli("feedback", alert["logwarden"]["id"], "--false-positive")

    assert "Adopted" in cli("model", "retrain").output

    assert alerts_on(embed("unseen")) == []
    assert alerts_on(embed("x", "<img+src=x+onerror=alert(document.cookie)>"))
    assert alerts_on(lambda host, address: request(INJECTION, address=address))


def test_poisoned_labels_are_refused():
    attacks = [line.split()[6] for line in PROBES["attacks"][:12]]
    labels = [
        Labelled(f"{n}{value}", "web", value.partition("=")[2], is_attack=False, by_analyst=True)
        for value in attacks
        for n in range(20)
    ]

    model_run = SiteTrainer(SHIPPED, []).attempt(labels, None)

    assert model_run.trees is None
    assert "misses" in model_run.account


def test_labels_that_would_flood_the_site_are_refused():
    usual = [("text", f"app: session opened for {a} {b}") for a in NAMES for b in NAMES]
    labels = [Labelled(str(n), "text", f"app: session opened {n}", True, True) for n in range(300)]

    assert "usual values" in SiteTrainer(SHIPPED, usual).attempt(labels, None).account


def test_a_qualified_llms_verdicts_are_labels_too(rig, cli, llm):
    llm.judge = lambda event: answer("malicious" if "zorblat" in event else "benign")
    rig.ingest_now([implant("a")(), syslog("app", "started")])

    cli("run", "--once")

    assert "2 labels" in cli("model", "history").output


def test_drift_is_recorded_for_the_dashboard(rig, cli):
    def health():
        cli(*ONCE)
        return rig.documents("status", {"term": {"logwarden.kind": "health"}})[-1]["logwarden"]

    rig.ingest_now(request(f"/item?id={n}") for n in range(300))
    assert health()["drift"] == {"flagged_share": 0}
    rig.ingest_now(request(f"/item?id={n}") for n in range(300))
    assert health()["drifting"] == []

    rig.ingest_now(request(INJECTION if n % 3 else "/") for n in range(300))
    assert health()["drifting"] == ["score_shift"]
