"""Agreement with Filebeat and with SigmaHQ: python -m benchmarks.conformance DATA_DIR"""

import gzip
import json
import logging
import sys
import tarfile
import tempfile
from pathlib import Path

from logwarden.core.addresses import HOPS, as_ip
from logwarden.core.clock import Clock
from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.detect.sigma.loading import load_rules
from logwarden.detect.sigma.rules import rule_files
from logwarden.parsers.documents import flatten
from logwarden.parsers.normalizer import Normalizer

COMPARED = (
    "source.ip",
    "source.port",
    "destination.port",
    "user.name",
    "http.response.status_code",
    "url.original",
)


def read(path):
    with gzip.open(path) as file:
        return list(map(json.loads, file))


def event_of(record):
    if isinstance(record, str) and record.startswith("{"):
        record = json.loads(record)
    (event,) = Normalizer(Clock()).normalize([("", record)])
    return event


def check_formats(folder):
    """From the raw input, and from the shipper's document, the shipper's values must come out."""
    agreed = compared = 0
    for path in sorted(folder.glob("*.ndjson.gz")):
        for case in read(path):
            expected = flatten(case["expected"])
            if "source.ip" in expected:
                expected["source.ip"] = as_ip(expected["source.ip"])
            if type(expected.get(HOPS)) is list:  # the shipper believes what the client wrote
                expected.pop("source.ip", None)
            for record in filter(None, (case["raw"], case["expected"])):
                fields = event_of(record).fields
                for name in expected.keys() & COMPARED:
                    compared += 1
                    if str(fields.get(name)) == str(expected[name]):
                        agreed += 1
                    else:
                        print(
                            f"{path.name}: {name} is {fields.get(name)!r}, not {expected[name]!r}"
                        )
    print(f"Formats: {agreed} of {compared} values agree.")
    return agreed == compared


def check_sigma(folder):
    with (
        tempfile.TemporaryDirectory() as unpacked,
        tarfile.open(folder / "rules.tar.gz") as archive,
    ):
        archive.extractall(unpacked, filter="data")
        total, rule_set = len(rule_files(Path(unpacked))), load_rules([Path(unpacked)])
    engine, cases = SigmaEngine(rule_set), read(folder / "matches.ndjson.gz")
    missed = [
        case
        for case in cases
        if not any(
            rule.detector.id == case["rule_id"]
            for event in case["events"]
            for rule in engine.matches(event_of(event))
        )
    ]
    with_data = [case for case in missed if case["events"][0]["winlog"]["event_data"]]
    for problem in rule_set.problems:
        print(problem)
    for case in missed:
        print(
            f"No match: {case['rule_id']}", "" if case in with_data else "(its event has no data)"
        )
    matched = len(cases) - len(missed)
    print(
        f"Sigma: {len(rule_set.rules)} of {total} rules load; {matched}/{len(cases)} cases match."
    )
    return not with_data and len(rule_set.rules) >= 0.99 * total


if __name__ == "__main__":
    logging.disable()
    data = Path(sys.argv[1])
    sys.exit(not all([check_formats(data / "formats"), check_sigma(data / "sigma")]))
