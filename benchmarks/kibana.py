"""Dashboards and the rule against Elastic's own: python -m benchmarks.kibana SPECS_DIR/kibana

Each part of a dashboard is compared with Elastic's parts of the same kind. A fault is a key that
all of theirs have and ours lacks, or a value of a type that none of theirs has.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from jsonschema import Draft4Validator

from logwarden.cluster.kibana import DEFAULT_SPACE, detection_rule, saved_objects
from logwarden.core.settings import Settings

# Kibana's editor always writes these, but they are optional: bookkeeping, and display defaults.
OPTIONAL = {
    "dashboard": {"created_at", "managed"},
    "panel": {"title", "version"},
    "lnsDatatable": {"headerRowHeight", "paging", "rowHeight"},
    "lnsDatatable columns": {"alignment"},
    "lnsXY": {
        "axisTitlesVisibilitySettings",
        "gridlinesVisibilitySettings",
        "labelsOrientation",
        "tickLabelsVisibilitySettings",
    },
}


def decoded(value):
    """Integration packages store as objects what an import holds as JSON text."""
    return json.loads(value) if isinstance(value, str) else value


def parts_of(dashboard):
    attributes = dashboard["attributes"]
    options, panels = decoded(attributes["optionsJSON"]), decoded(attributes["panelsJSON"])
    yield "dashboard", dashboard
    yield "attributes", attributes | {"optionsJSON": options, "panelsJSON": panels}
    yield "options", options
    yield from (("reference", each) for each in dashboard["references"])
    for panel in panels:
        yield "panel", panel
        yield "grid", panel["gridData"]
        if panel["type"] == "lens":
            yield from lens_parts(panel["embeddableConfig"]["attributes"])


def lens_parts(lens):
    state, chart = lens["state"], lens["visualizationType"]
    yield "lens", lens
    yield "lens state", state
    yield chart, state["visualization"]
    for key in ("layers", "columns"):
        yield from ((f"{chart} {key}", each) for each in state["visualization"].get(key, []))
    for layer in state["datasourceStates"]["formBased"]["layers"].values():
        yield "layer", layer
        for column in layer["columns"].values():
            yield f"{column['operationType']} column", column
            yield f"{column['operationType']} params", column.get("params", {})


def by_kind(dashboards):
    kinds = defaultdict(list)
    for dashboard in dashboards:
        for kind, part in parts_of(dashboard):
            kinds[kind].append(part)
    return kinds


def differences(kind, ours, theirs):
    usual = set.intersection(*map(set, theirs)) - OPTIONAL.get(kind, set())
    for part in ours:
        yield from (f"{kind} lacks {key}" for key in sorted(usual - part.keys()))
        for key, value in part.items():
            types = {type(each[key]) for each in theirs if key in each}
            if types and type(value) not in types:
                yield f"{kind} has a {type(value).__name__} as {key}"


def main(specs):
    settings = Settings(index_prefix="acme")
    objects = saved_objects(settings, DEFAULT_SPACE)
    ours = by_kind(each for each in objects if each["type"] == "dashboard")
    theirs = by_kind(json.loads(path.read_bytes()) for path in specs.glob("dashboard-*.json"))
    schemas = sorted(specs.glob("*.schema.json"))
    if not (theirs and schemas):
        sys.exit(f"{specs} must hold dashboard-*.json and *.schema.json files.")
    shared = sorted(ours.keys() & theirs.keys())
    faults = [each for kind in shared for each in differences(kind, ours[kind], theirs[kind])]
    for path in schemas:
        validator = Draft4Validator(json.loads(path.read_bytes()))
        errors = validator.iter_errors(detection_rule(settings, DEFAULT_SPACE))
        faults += [f"{path.name}: {error.message}" for error in errors]
    print(
        *dict.fromkeys(faults),
        f"No example to compare with: {', '.join(sorted(ours.keys() - theirs.keys()))}.",
        f"{sum(len(ours[kind]) for kind in shared)} parts of {len(shared)} kinds, and the rule "
        f"against {len(schemas)} schemas: {len(set(faults))} faults.",
        sep="\n",
    )
    return not faults


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
