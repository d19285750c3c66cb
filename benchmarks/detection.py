"""Detection on public data, LLM off, default settings: python -m benchmarks.detection DATA_DIR"""

import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.timing import LOGWARDEN
from benchmarks.workloads import rows


class Scan:
    """One file, scanned without its labels."""

    def __init__(self, data, name, *options):
        self.rows = rows(data, name)
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder)
            events = (
                {
                    key: value
                    for key, value in row.items()
                    if key not in ("label", "category", "incident")
                }
                for row in self.rows
            )
            command = [*LOGWARDEN, "scan", "-", "--out", out, "--verdicts", "--no-llm", *options]
            lines = "\n".join(map(json.dumps, events)).encode()
            subprocess.run(command, input=lines, check=True, capture_output=True)
            self.alerts, self.incidents, self.verdicts = (
                list(map(json.loads, (out / f"{kind}.ndjson").read_bytes().splitlines()))
                for kind in ("alerts", "incidents", "verdicts")
            )
        self.flagged = [
            row
            for row, verdict in zip(self.rows, self.verdicts, strict=True)
            if verdict["label"] != "benign"
        ]
        self.attacks = sum(row["label"] for row in self.rows)
        self.found = sum(row["label"] for row in self.flagged)

    def f1(self):
        return f"F1 {2 * self.found / (self.attacks + len(self.flagged)):.3f}; {self.recall()}"

    def recall(self):
        return f"{self.found / self.attacks:.1%} of {self.attacks:,} attack lines flagged"

    def false_alarms(self):
        wrong, ordinary = len(self.flagged) - self.found, len(self.rows) - self.attacks
        return f"false alarms {wrong / ordinary:.3%} ({wrong} of {ordinary:,})"

    def severe(self):
        return f"{sum(alert['event']['severity'] >= 73 for alert in self.alerts)} high alerts"

    def attacks_alerted(self):
        incidents = {row["incident"] for row in self.rows if row["label"]}
        alerted = {row["incident"] for row in self.flagged if row["label"]}
        return f"an alert in {len(alerted)} of {len(incidents)} attacks"

    def brier(self):
        pairs = zip(self.rows, self.verdicts, strict=True)
        error = sum((verdict["score"] - row["label"]) ** 2 for row, verdict in pairs)
        return f"Brier score {error / len(self.rows):.4f}"

    def guessers(self):
        """Addresses with five failures in ten minutes, counted from the raw lines."""
        failures = defaultdict(list)
        for row in self.rows:
            found = re.search(
                r"(?:repeated (\d+) times: \[ )?(Failed|Invalid) .* from (\S+)", row["message"]
            )
            if found and row["label"]:
                time = datetime.fromisoformat(row["@timestamp"])
                failures[found[3], found[2]] += [time] * int(found[1] or 1)
        guessers = {
            address
            for (address, _), times in failures.items()
            if any(b - a <= timedelta(minutes=10) for a, b in zip(times, times[4:], strict=False))
        }
        alerted = {ip for alert in self.alerts for ip in alert["related"]["ip"]}
        return f"{len(guessers & alerted)} of {len(guessers)} guessing addresses alerted"


MEASURES = {
    "web_params.test": (Scan.f1, Scan.false_alarms, Scan.brier),
    "web_browsing": (Scan.false_alarms,),
    "web_site.test": (Scan.false_alarms,),
    "system_loghub": (Scan.false_alarms, Scan.severe),
    "system_kafka.test": (Scan.false_alarms, Scan.severe),
    "web_scanners": (Scan.recall,),
    "auth_ssh.test": (Scan.guessers, Scan.false_alarms),
    "cmd_linux.test": (Scan.f1, Scan.false_alarms, Scan.brier),
    "win_process.test": (Scan.f1, Scan.false_alarms),
    "scenario_win_lsass": (Scan.attacks_alerted, Scan.false_alarms),
    "host_cam_lds": (Scan.attacks_alerted,),
}


def show(data, name, *options, note=""):
    scan = Scan(data, name, *options)
    result = "; ".join(measure(scan) for measure in MEASURES[name])
    print(f"| {name}{note} | {result} | {len(scan.alerts):,} | {len(scan.incidents):,} |")


def main(data):
    print("| Data | Result | Alerts | Incidents |\n|---|---|--:|--:|")
    for name in MEASURES:
        show(data, name)
    for source in ("web_params", "cmd_linux"):
        with tempfile.TemporaryDirectory() as model:
            train = [sys.executable, "-m", "logwarden.research.shipped", data / "events"]
            subprocess.run([*train, "--without", source, "--out", model], check=True)
            show(data, f"{source}.test", "--model-dir", model, note=", source left out of training")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
