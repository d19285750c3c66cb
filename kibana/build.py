# /// script
# requires-python = ">=3.12"
# dependencies = ["kb-dashboard-core==0.4.1", "pyyaml"]
# ///
"""Compiles the YAML beside this file into generated/. Run it with `make kibana`.

kb-dashboard makes the dashboards. It has no data views or saved searches, so those are made here.
"""

import json
from hashlib import sha256
from pathlib import Path

import yaml
from kb_dashboard_core.dashboard_compiler import render
from kb_dashboard_core.loader import DashboardConfig

HERE = Path(__file__).parent
OUT = HERE / "generated"
VIEW_REFERENCE = "kibanaSavedObjectMeta.searchSourceJSON.index"


def read(*paths: Path) -> dict:
    return yaml.safe_load("".join(path.read_text("utf-8") for path in paths))


def saved_object(type: str, id: str, attributes: dict, references: list, version="8.0.0") -> dict:
    """Kibana migrates an object from the versions that it states."""
    return {
        "type": type,
        "id": id,
        "attributes": attributes,
        "references": references,
        "coreMigrationVersion": "8.8.0",
        "typeMigrationVersion": version,
    }


def data_view(id: str, view: dict, links: dict) -> dict:
    formats = {field: {"id": "url", "params": links[field]} for field in view.get("links", [])}
    attributes = {
        "name": f"[logwarden] {view['name']}",
        "title": view["index"],
        "timeFieldName": "@timestamp",
        "allowNoIndex": True,
        "fieldFormatMap": json.dumps(formats),
    }
    return saved_object("index-pattern", id, attributes, [])


def saved_search(id: str, search: dict) -> dict:
    query = {"language": "lucene", "query": search.get("query", "")}
    source = {"query": query, "filter": [], "indexRefName": VIEW_REFERENCE}
    attributes = {
        "title": f"[logwarden] {search['name']}",
        "description": "",
        "columns": search["columns"],
        "sort": search["sort"],
        "kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps(source)},
    }
    reference = {"type": "index-pattern", "id": search["view"], "name": VIEW_REFERENCE}
    return saved_object("search", id, attributes, [reference])


def dashboard(path: Path) -> dict:
    (config,) = DashboardConfig.model_validate(read(HERE / "shared.yml", path)).dashboards
    compiled = json.loads(render(config).model_dump_json(by_alias=True))
    attributes = compiled["attributes"]
    panels = json.loads(attributes["panelsJSON"])
    for panel in panels:
        # Kibana strips the panel's id from a reference's name before it looks for this one.
        if name := panel.get("panelRefName"):
            panel["panelRefName"] = name.removeprefix(f"{panel['panelIndex']}:")
    attributes["panelsJSON"] = json.dumps(panels)
    references, version = compiled["references"], compiled["typeMigrationVersion"]
    return saved_object("dashboard", compiled["id"], attributes, references, version)


def write(name: str, lines: list[str]) -> None:
    (OUT / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def main() -> None:
    discover = read(HERE / "discover.yml")
    objects = [
        *(data_view(id, view, discover["links"]) for id, view in discover["views"].items()),
        *(saved_search(id, search) for id, search in discover["searches"].items()),
        *map(dashboard, sorted(HERE.glob("dashboards/*.yml"))),
    ]
    OUT.mkdir(exist_ok=True)
    write("objects.ndjson", list(map(json.dumps, objects)))
    write("rule.ndjson", [json.dumps(read(HERE / "rule.yml"))])
    # By these, the tests notice a source that was changed without a new build.
    sources = sorted([Path(__file__), *HERE.rglob("*.yml")])
    write(
        "sources.sha256",
        [f"{sha256(path.read_bytes()).hexdigest()}  {path.relative_to(HERE)}" for path in sources],
    )


if __name__ == "__main__":
    main()
