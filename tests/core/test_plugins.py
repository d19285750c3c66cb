"""Another package adds a parser and a detector through entry points."""

import json
import os
import subprocess
import sys
from pathlib import Path

PLUGIN = """
import re

from logwarden.core.addresses import source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import DetectorInfo, Severity
from logwarden.detect.findings import finding_of


def parse(message):
    found = re.match(r"door (\\w+) forced from (\\S+)", message)
    return found and source_fields(found[2]) | {"door": found[1]}


PARSER = Parser(programs={"doord": parse})


class Doors:
    describes = [DetectorInfo("door", "Door forced", "A door was forced.", Severity.HIGH, "doors")]

    def __init__(self, settings):
        pass

    def findings(self, events):
        for event in events:
            if event.fields.get("door") == "vault":
                finding = finding_of(event, "door")
                finding.fired_at = event.time
                yield finding
"""


def scan_with(entry_points):
    Path("doors.py").write_text(PLUGIN)
    (about := Path("doors-1.dist-info")).mkdir()
    (about / "METADATA").write_text("Name: doors\nVersion: 1\n")
    (about / "entry_points.txt").write_text(entry_points)
    line = "2026-03-02T10:00:00Z gate doord[7]: door {} forced from 203.0.113.9\n"
    return subprocess.run(
        [sys.executable, "-m", "logwarden", "scan", "-", "--out", "out", "--no-llm"],
        input=line.format("vault") + line.format("shed"),
        env=os.environ | {"PYTHONPATH": "."},
        capture_output=True,
        text=True,
    )


def test_a_plugins_parser_feeds_its_detector():
    scan_with("[logwarden.parsers]\na = doors:PARSER\n[logwarden.detectors]\na = doors:Doors\n")

    alert = json.loads(Path("out/alerts.ndjson").read_bytes())
    assert (alert["message"], alert["logwarden"]["count"]) == (
        "Door forced from 203.0.113.9 on gate",
        1,
    )


def test_a_plugin_that_cannot_be_loaded_is_named():
    result = scan_with("[logwarden.parsers]\na = doors:MISSING\n")

    assert result.returncode == 2 and "doors:MISSING cannot be loaded" in result.stderr
