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
from logwarden.core.clock import Clock
from logwarden.core.settings import Settings
from logwarden.detect.classifier.scoring import Classifier
from logwarden.llm.samples import sample_of
from logwarden.llm.selection import Models
from logwarden.parsers.normalizer import Normalizer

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


def drawn(pool, count, seed=0):
    return random.Random(seed).sample(pool, min(count or len(pool), len(pool)))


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


def compare_alerts(name, events, most):
    events = drawn(events, most) if most else events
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


def loghub(data, most):
    compare_alerts("system_loghub", unlabelled(data, "system_loghub"), most)


def browsing(data, most):
    compare_alerts("web_browsing", unlabelled(data, "web_browsing"), most)


def shippers(data, most):
    paths = sorted(data.glob("shippers/*.ndjson.gz"))
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    compare_alerts("shippers", list(map(json.loads, lines)), most)


def explanations(data, _):
    """Prints thirty, to be read. The prompt was written with those of seed 0 at hand."""
    settings, classifier = Settings(), Classifier()
    model = Models(settings).open(settings.ollama.model)
    pools = [
        [row for row in rows(data, name) if row["label"]]
        for name in ("cmd_linux.test", "web_params.test", "win_process.test")
    ]
    records = (("", row) for pool in pools for row in drawn(pool, 10, seed=1))
    for event in Normalizer(Clock()).normalize(records):
        sample = sample_of(event, classifier.assess(event))
        print(f"{sample.subject!r}\n  {model.explain(sample, ()) or '(dropped)'}", flush=True)


PARTS = {each.__name__: each for each in (linux, windows, loghub, browsing, shippers, explanations)}


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("parts", type=click.Choice(list(PARTS)), nargs=-1)
@click.option("--most", type=int, help="Events, or commands of each side, to draw at random.")
def main(data, parts, most):
    os.environ["LOGWARDEN_OLLAMA__BUDGET_SECONDS"] = "86400"
    for part in parts or PARTS:
        PARTS[part](data, most)


if __name__ == "__main__":
    main()
