"""Recorded attacks, each scanned alone: python -m benchmarks.cases DATA_DIR [SET...]

A case counts as alerted if it raises an alert of medium or higher. Part of each set, chosen by a
hash of the case's name, is held out: never read it, and report it apart.
"""

import gzip
import json
from hashlib import sha256
from pathlib import Path

import click

from logwarden.core.records import Severity
from logwarden.core.settings import Settings
from logwarden.runtime.pipeline import Pipeline
from logwarden.store.alerts import AlertStore
from logwarden.store.database import Database

SETS = ("aws_stratus", "m365_blueteam", "cloud_panther", "zeek_slips", "web_crowdsec")


def alerts_of(events, settings):
    with Database() as database:
        pipeline = Pipeline(settings, database)
        pipeline.process([(str(number), event) for number, event in enumerate(events)])
        pipeline.finish()
        pipeline.correlate()
        return [alert for alert in AlertStore(database).all() if alert.severity >= Severity.MEDIUM]


def is_held_out(name, case):
    """A third of a Windows set, and half of any other."""
    drawn = sha256(case["case"].encode()).digest()[0]
    return drawn % 3 == 0 if name.startswith("win_") else drawn % 2 == 1


def tally(results):
    parts = []
    for label, name in ((1, "attacks"), (0, "ordinary")):
        if alerted := [bool(alerts) for case, alerts in results if case["label"] == label]:
            parts.append(f"{sum(alerted)} of {len(alerted)} {name}")
    return ", ".join(parts)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sets", nargs=-1)
@click.option("--develop", is_flag=True, help="Leave out the held-out part, and list the errors.")
def main(data, sets, develop):
    settings = Settings().without_llm()
    for name in sets or SETS:
        with gzip.open(data / f"attacks/{name}.ndjson.gz") as lines:
            cases = [it for it in map(json.loads, lines) if not (develop and is_held_out(name, it))]
        results = [(case, alerts_of(case["events"], settings)) for case in cases]
        held_out = [each for each in results if is_held_out(name, each[0])]
        print(f"{name}: {tally(results)}. Held out: {tally(held_out) or 'not run'}.", flush=True)
        for case, alerts in results:
            if develop and bool(alerts) != case["label"]:
                print(f"  {case['case']}: {alerts[0].detector.name if alerts else 'missed'}")


if __name__ == "__main__":
    main()
