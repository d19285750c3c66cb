"""What a real model adds and costs: python -m benchmarks.verdicts DATA_DIR PART...

It uses your Ollama and your settings, such as LOGWARDEN_OLLAMA__MODEL. Answers are kept
in the state folder, so an interrupted run resumes.
"""

import gzip
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

import click

from benchmarks.timing import LOGWARDEN
from benchmarks.workloads import rows
from logwarden.normalize.clock import Clock
from logwarden.normalize.events import Normalizer

MEDIUM = 47


def scanned(events, *options):
    with tempfile.TemporaryDirectory() as folder:
        command = [*LOGWARDEN, "scan", "-", "--out", folder, "--verdicts", *options]
        lines = "\n".join(map(json.dumps, events)).encode()
        subprocess.run(command, input=lines, check=True, stdout=subprocess.DEVNULL)
        summary = json.loads(Path(folder, "summary.json").read_bytes())
        assert not summary["llm_unjudged"]
        return summary, *(
            list(map(json.loads, Path(folder, f"{kind}.ndjson").read_bytes().splitlines()))
            for kind in ("alerts", "verdicts")
        )


def drawn(pool, count):
    return random.Random(0).sample(pool, min(count, len(pool)))


def commands_in(records):
    events = Normalizer(Clock()).normalize(("", record) for record in records)
    found = {event.shape: event.fields.get("process.command_line") for event in events}
    return list(filter(None, found.values()))


def recorded(data, name):
    with gzip.open(data / f"attacks/{name}.ndjson.gz") as file:
        return [event for line in file for event in json.loads(line)["events"]]


def compare_commands(name, hostile, ordinary):
    """Each command is on a host of its own, so that it is judged alone."""
    events = [
        {"host": {"name": f"h{number}"}, "process": {"command_line": command}}
        for number, command in enumerate([*hostile, *ordinary])
    ]
    for options in (["--no-llm"], []):
        _, _, verdicts = scanned(events, *options)
        flagged = [verdict["label"] != "benign" for verdict in verdicts]
        found, wrong = sum(flagged[: len(hostile)]), sum(flagged[len(hostile) :])
        print(
            f"{name} {' '.join(options)}: found {found} of {len(hostile)}, "
            f"false alarms {wrong} of {len(ordinary)}",
            flush=True,
        )


def linux(data, most):
    pool = rows(data, "cmd_linux.test")
    hostile, ordinary = ([row["message"] for row in pool if row["label"] == it] for it in (1, 0))
    compare_commands("cmd_linux.test", hostile, drawn(ordinary, most))


def windows(data, most):
    hostile = commands_in(recorded(data, "win_mdecrevoisier"))
    ordinary = commands_in(recorded(data, "win_clean_10"))
    compare_commands("Windows recordings", drawn(hostile, most), drawn(ordinary, most))


def compare_alerts(name, events):
    (_, before, _), (summary, after, _) = scanned(events, "--no-llm"), scanned(events)
    known = {alert["event"]["id"] for alert in before if alert["event"]["severity"] >= MEDIUM}
    severe = [alert for alert in after if alert["event"]["severity"] >= MEDIUM]
    print(
        f"{name}: {len(events):,} events, {summary['llm_calls']} calls. Alerts {len(before)} to "
        f"{len(after)}; medium or higher {len(known)} to {len(severe)}.",
        flush=True,
    )
    for alert in severe:
        if alert["event"]["id"] not in known:
            print(f"  New: {alert['logwarden']['evidence'][0]['text'][:200]!r}")


def unlabelled(data, name):
    return [{"message": row["message"]} for row in rows(data, name)]


def loghub(data, _):
    compare_alerts("system_loghub", unlabelled(data, "system_loghub"))


def browsing(data, _):
    compare_alerts("web_browsing", unlabelled(data, "web_browsing"))


def shippers(data, _):
    paths = sorted(data.glob("shippers/*.ndjson.gz"))
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    compare_alerts("shippers", list(map(json.loads, lines)))


PARTS = {each.__name__: each for each in (linux, windows, loghub, browsing, shippers)}


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("parts", type=click.Choice(list(PARTS)), nargs=-1)
@click.option("--most", default=200, help="Commands to draw from each side.")
def main(data, parts, most):
    os.environ["LOGWARDEN_OLLAMA__BUDGET_SECONDS"] = "86400"
    for part in parts or PARTS:
        PARTS[part](data, most)


if __name__ == "__main__":
    main()
