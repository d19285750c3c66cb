"""Requests and fields against Elastic's specifications: python -m benchmarks.specs SPECS_DIR

The requests are recorded from a proxy that answers as Elasticsearch, in front of OpenSearch.
"""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs

from jsonschema import Draft4Validator

from benchmarks.environment import real_cluster
from benchmarks.timing import LOGWARDEN
from logwarden.cluster.mappings import FIELDS
from logwarden.parsers.documents import flatten
from tests.logs import intrusion, sudo
from tests.proxy import Proxy, as_elasticsearch


def record():
    """The requests of every command, and the documents that they wrote."""
    with real_cluster() as (server, rig, _), Proxy(server.url).running() as proxy:
        proxy.fault = as_elasticsearch()
        os.environ["LOGWARDEN_ELASTICSEARCH__URL"] = proxy.url

        def run(*arguments):
            subprocess.run(
                [*LOGWARDEN, *arguments], capture_output=True, check=arguments != ("doctor",)
            )

        rig.ingest([line for line in intrusion() if "Accepted" not in line] + [sudo("ls")] * 5500)
        run("backfill", "--from", "2026-03-02")
        rig.ingest(
            [line for line in intrusion() if "Accepted" in line]
        )  # which merges two incidents
        run("backfill", "--from", "2026-03-02")
        written = {kind: rig.documents(kind) for kind in FIELDS}
        rig.update(
            "incidents", written["incidents"][0]["event"]["id"], {"logwarden": {"status": "closed"}}
        )
        rig.documents("incidents")
        for command in (["run", "--once"], ["setup"], ["status"], ["report"], ["doctor"]):
            run(*command)
        return proxy.requests, written | {"status": rig.documents("status")}


def resolved(spec, node):
    while "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        node = spec["components"][section][name]
    return node


def faults_in(request, spec):
    path, _, query = request.target.partition("?")
    matching = (
        methods[request.method.lower()]
        for template, methods in sorted(spec["paths"].items(), key=lambda pair: pair[0].count("{"))
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path)
        and request.method.lower() in methods
    )
    if (operation := next(matching, None)) is None:
        yield "no such operation"
        return
    parameters = {resolved(spec, each)["name"] for each in operation.get("parameters", [])}
    yield from (f"unknown parameter {name}" for name in parse_qs(query).keys() - parameters)
    if request.body:
        content = resolved(spec, operation["requestBody"])["content"]
        schema = resolved(spec, next(iter(content.values()))["schema"])
        lines = list(map(json.loads, request.body.splitlines()))
        if path == "/_bulk":
            actions = resolved(spec, schema["items"]["anyOf"][0])["properties"]
            yield from (
                f"unknown action {name}" for line in lines[::2] for name in line.keys() - actions
            )
        else:
            yield from (f"unknown key {key}" for key in lines[0].keys() - schema["properties"])
        validator = Draft4Validator({**schema, "components": spec["components"]})
        yield from (
            error.message[:200]
            for error in validator.iter_errors(lines if path == "/_bulk" else lines[0])
        )


def field_faults(written, table):
    with table.open(encoding="utf-8") as file:
        types = {row["Field"]: row["Type"] for row in csv.DictReader(file)}
    for kind, fields in FIELDS.items():
        for name, mapping in fields.items():
            if not name.startswith("logwarden.") and types.get(name) != mapping["type"]:
                yield f"{name} is {mapping['type']}, not {types.get(name)}"
        for name in {name for document in written[kind] for name in flatten(document)}:
            if not any(f"{name}.".startswith(f"{mapped}.") for mapped in fields):
                yield f"{name} is written to {kind} but not mapped"


def main(specs):
    requests, written = record()
    faults = []
    for path in sorted(specs.glob("elasticsearch/*.json")):
        spec = json.loads(path.read_text().replace('"oneOf"', '"anyOf"'))
        faults += [
            f"{path.name}: {r.method} {r.target}: {f}" for r in requests for f in faults_in(r, spec)
        ]
    for path in sorted(specs.glob("ecs/*.csv")):
        faults += [f"{path.name}: {fault}" for fault in field_faults(written, path)]
    print(
        *dict.fromkeys(faults), f"{len(requests)} requests checked: {len(faults)} faults.", sep="\n"
    )
    return not faults


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
