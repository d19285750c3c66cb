"""Whether alerts are grouped into the right incidents: python -m benchmarks.correlation DATA_DIR"""

import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from benchmarks.speed import LOGWARDEN, timed
from benchmarks.workloads import rows
from logwarden.normalize.clock import Clock, as_iso
from logwarden.normalize.events import Normalizer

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


def scan(events):
    """The incidents, and the alerts, each with the true incident of most of its evidence."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "in.ndjson").write_text("\n".join(map(json.dumps, events)))
        timed([*LOGWARDEN, "scan", work / "in.ndjson", "--out", work, "--no-llm", "--year", "2025"])
        alerts, incidents = (
            list(map(json.loads, (work / f"{kind}.ndjson").read_bytes().splitlines()))
            for kind in ("alerts", "incidents")
        )
    for alert in alerts:
        lines = (int(each["ref"].rpartition(":")[2]) for each in alert["logwarden"]["evidence"])
        truths = Counter(events[line - 1].get("incident") for line in lines)
        alert["truth"] = truths.most_common(1)[0][0]
    return alerts, sorted(incidents, key=lambda incident: -incident["event"]["risk_score"])


def pairwise(pairs):
    """Takes, for each pair of alerts, whether they were grouped and whether they should be."""
    counts = Counter(pairs)
    right, glued, split = counts[True, True], counts[True, False], counts[False, True]
    precision, recall = right / (right + glued), right / (right + split)
    return f"{precision:.3f} | {recall:.3f} | {2 * right / (2 * right + glued + split):.3f}"


def show(name, events):
    alerts = [alert for alert in scan(events)[0] if alert["truth"]]
    found = [(alert["logwarden"]["incident_id"], alert["truth"]) for alert in alerts]
    pairs = ((a[0] == b[0], a[1] == b[1]) for a, b in combinations(found, 2))
    incidents, attacks = (len(set(each)) for each in zip(*found, strict=True))
    print(f"| {name} | {attacks} | {len(alerts)} | {incidents} | {pairwise(pairs)} |")


def main(data):
    print("| Data | Attacks | Alerts | Incidents | Precision | Recall | F1 |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in SCENARIOS:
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
    main(Path(sys.argv[1]))
