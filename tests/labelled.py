"""Labelled files for tests, and what `evaluate` makes of them."""

import csv
import json
from pathlib import Path
from random import Random

from tests.logs import at, syslog


def flows(count=240, seed=0):
    """Floods have a high rate, and probes their own protocol. The rest is noise."""
    random = Random(seed)
    for _ in range(count):
        category = random.choice(["benign"] * 4 + ["flood", "flood", "probe"])
        yield {
            "Dst Port": random.choice([22, 443, 8080]),
            "Rate": round(random.uniform(5, 9) if category == "flood" else random.uniform(0, 3), 3),
            "Jitter": round(random.random(), 3),
            "Proto": "sctp" if category == "probe" else random.choice(["tcp", "udp"]),
            "label": int(category != "benign"),
            "category": category,
        }


def lines(count=120, seed=0):
    random = Random(seed)
    for second in range(count):
        label = int(second % 4 == 0)
        verb = "exported" if label else random.choice(["viewed", "saved"])
        words = "".join(random.choices("abcdefghijklmnop", k=6))
        message = syslog("shop[7]", f"clerk {verb} the ledger {words}", second)
        yield {"@timestamp": at(second).isoformat(), "message": message, "label": label}


def write(name, rows, **dialect):
    rows = list(rows)
    with Path(name).open("w", newline="") as file:
        if name.endswith(".csv"):
            table = csv.DictWriter(file, rows[0], **dialect)
            table.writeheader()
            table.writerows(rows)
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return name


class Evaluated:
    def __init__(self, cli, *arguments):
        self.output = cli("evaluate", *arguments, "--out", "results").output
        self.metrics = json.loads(Path("results/metrics.json").read_bytes())
        self.models = self.metrics["models"]
        self.page = Path("results/report.html").read_text()
        with Path("results/predictions.csv").open() as file:
            self.predictions = list(csv.DictReader(file))

    def column(self, name):
        return [row[name] for row in self.predictions]
