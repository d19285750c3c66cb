"""Whether alerts are grouped into the right incidents: python -m benchmarks.correlation DATA_DIR

The graph model learns from campaigns made up of `.train` lines, so it has seen no scenario.
"""

import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from random import Random

from benchmarks.timing import LOGWARDEN, timed
from benchmarks.workloads import rows
from logwarden.core.clock import Clock, as_iso
from logwarden.parsers.normalizer import Normalizer
from tests import logs

SCENARIOS = ("scenario_win_lsass", "scenario_ait_mail", "host_cam_lds", "web_scanners")
MEETING = Clock().read("2026-03-02T10:00:00Z")

_ADDRESS = re.compile(r"(?<![\d.])(?!127\.)(\d{1,3})\.\d{1,3}(\.\d{1,3}\.\d{1,3})(?![\d.])")


def attacks_in(data, name):
    """Each attack's rows, with the time, host and account that logwarden reads in them."""
    normalizer, attacks = Normalizer(Clock(year=2025)), defaultdict(list)
    for row in rows(data, name):
        (event,) = normalizer.normalize([("", row)])
        if row["label"]:
            attacks[row["incident"]].append((row, event))
    return list(attacks.values())


def interleaved(attacks, *, share_accounts):
    """All start within one minute. Testbeds reuse their machines, so each attack gets its own."""
    for number, attack in enumerate(attacks):
        start = min(event.time for _, event in attack)
        for row, event in attack:
            text = _ADDRESS.sub(rf"\1.{number}\2", json.dumps(row))
            names = {event.fields.get("host.name", "").partition(".")[0]}
            if not share_accounts and "." in (user := event.fields.get("user.name", "")):
                names.add(user)
            for name in filter(None, names):
                text = re.sub(rf'(?<=["\\ ]){re.escape(name)}(?=["\\ .])', f"{name}{number}", text)
            time = as_iso(MEETING + number * 3000 + event.time - start)
            yield json.loads(text) | {"@timestamp": time, "incident": str(number)}


def campaigns(data, count=80):
    """A week of break-ins on few hosts, from few addresses, so that unrelated ones meet."""
    rng = Random(0)
    requests, commands = (
        [row["message"] for row in rows(data, f"{name}.train") if row["label"]]
        for name in ("web_params", "cmd_linux")
    )
    for number in range(count):
        second, address = rng.randrange(7 * 86_400), f"203.0.{rng.randrange(30)}.9"
        place = {"host": f"srv{rng.randrange(6)}", "user": f"user{rng.randrange(6)}"}
        for depth in range(rng.randint(2, 12)):
            second += round(rng.expovariate(1 / 600))
            if depth < 3:
                url = rng.choice(requests).split(" ")[6]
                lines = [logs.request(url, second, rng.choice([200, 403]), address)]
            elif depth == 3:
                lines = logs.guesses(20, second, address=address, **place)
                lines.append(logs.ssh("Accepted", second := second + 20, address=address, **place))
            else:
                lines = [logs.sudo(rng.choice(commands), second, **place)]
            yield from ({"message": line, "incident": str(number)} for line in lines)


def scan(events, *options):
    """The incidents, and the alerts, each with the true incident of most of its evidence."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "in.ndjson").write_text("\n".join(map(json.dumps, events)))
        command = [*LOGWARDEN, "scan", work / "in.ndjson", "--out", work, "--year", "2025"]
        timed([*command, "--no-llm", *options])
        alerts, incidents = (
            list(map(json.loads, (work / f"{kind}.ndjson").read_bytes().splitlines()))
            for kind in ("alerts", "incidents")
        )
    for alert in alerts:
        # A rate spike is evidence too, and has no line.
        lines = (each["ref"].rpartition(":")[2] for each in alert["logwarden"]["evidence"])
        truths = Counter(events[int(n) - 1].get("incident") for n in lines if n.isdecimal())
        alert["truth"] = truths.most_common(1)[0][0] if truths else None
    return alerts, sorted(incidents, key=lambda incident: -incident["event"]["risk_score"])


def pairwise(pairs):
    """Takes, for each pair of alerts, whether they were grouped and whether they should be."""
    counts = Counter(pairs)
    right, glued, split = counts[True, True], counts[True, False], counts[False, True]
    wholes = right + glued, right + split, right + (glued + split) / 2
    return [f"{right / whole:.3f}" if whole else "n/a" for whole in wholes]


def grouping(events, *options):
    alerts = [alert for alert in scan(events, *options)[0] if alert["truth"]]
    found = [(alert["logwarden"]["incident_id"], alert["truth"]) for alert in alerts]
    pairs = ((a[0] == b[0], a[1] == b[1]) for a, b in combinations(found, 2))
    incidents, attacks = (len(set(each)) for each in zip(*found, strict=True))
    return attacks, len(alerts), incidents, *pairwise(pairs)


def main(data, model):
    def show(name, events):
        learnt = grouping(events, "--model-dir", model)[-1]
        print("|", " | ".join(map(str, [name, *grouping(events), learnt])), "|", flush=True)

    known = Path(model, "campaigns.ndjson")
    known.write_text("\n".join(map(json.dumps, campaigns(data))))
    timed([*LOGWARDEN, "train", known, "--model", "graph", "--out", model])
    print("| Data | Attacks | Alerts | Incidents | Precision | Recall | F1 | F1, `graph` |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in (*SCENARIOS, "auth_ssh.test"):
        show(f"`{name}`", rows(data, name))
    attacks = [attack for name in SCENARIOS for attack in attacks_in(data, name)]
    for name, shared in (("All interleaved", False), ("The same, sharing their accounts", True)):
        events = interleaved(attacks, share_accounts=shared)
        show(name, sorted(events, key=lambda event: event["@timestamp"]))

    alerts, incidents = scan(rows(data, "scenario_ait_alerts"))
    ranks = {incident["logwarden"]["id"]: rank for rank, incident in enumerate(incidents, 1)}
    true = {(a["truth"], ranks[a["logwarden"]["incident_id"]]) for a in alerts if a["truth"]}
    print(f"\nscenario_ait_alerts: {len(incidents)} incidents. Ranks by risk: {sorted(true)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), folder)
