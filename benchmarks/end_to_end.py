"""Real logs through a real cluster: python -m benchmarks.end_to_end DATA_DIR

Checks that a second backfill changes nothing, and that a scan gives the same alerts.
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.environment import real_cluster
from benchmarks.timing import LOGWARDEN
from benchmarks.workloads import rows
from tests.rig import shipped, without_references

SOURCES = ("auth_ssh.test", "web_params.test", "web_site.test")


def main(data, rig, work):
    documents = [
        {"@timestamp": row["@timestamp"], "message": row["message"]}
        if "@timestamp" in row
        else shipped(row["message"])
        for name in SOURCES
        for row in rows(data, name)
    ]
    (work / "input.ndjson").write_text("\n".join(map(json.dumps, documents)))
    subprocess.run([*LOGWARDEN, "scan", work / "input.ndjson", "--out", work], check=True)
    scanned = list(map(json.loads, (work / "alerts.ndjson").read_bytes().splitlines()))

    rig.ingest(documents)
    runs = []
    for _ in range(2):
        subprocess.run([*LOGWARDEN, "backfill", "--from", "2015-01-01"], check=True)
        runs.append({kind: rig.documents(kind) for kind in ("alerts", "incidents", "templates")})
    first, second = ({kind: len(found) for kind, found in run.items()} for run in runs)
    print(f"First backfill: {first}\nSecond backfill: {second}")
    assert first == second
    assert without_references(runs[1]["alerts"]) == without_references(scanned)
    print("The scan's alerts are the same.")


if __name__ == "__main__":
    with real_cluster() as (_, rig, work):
        main(Path(sys.argv[1]), rig, work)
