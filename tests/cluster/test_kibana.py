"""Kibana itself is never run: its imports go to a stand-in, and its searches to the cluster."""

import hashlib
import json
import re
import ssl
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, unquote

import pytest
import trustme

from logwarden.cluster.kibana import detection_rule, saved_objects
from logwarden.cluster.mappings import FIELDS
from logwarden.core.settings import KIBANA, USUAL_SOURCES, Settings, load_settings
from logwarden.runtime.demo import DAYS, START, write_sample
from tests.kibana import OBJECTS, RECORDS, RULES, FakeKibana, panels_in

BUILT = list(map(json.loads, (KIBANA / "objects.ndjson").read_bytes().splitlines()))
SECRET = "c2VjcmV0a2V5"

NUMBERS = {"long", "float"}
SORTABLE = NUMBERS | {"date", "keyword", "ip", "boolean"}
USABLE = {
    "show": SORTABLE | {"match_only_text"},
    "date_histogram": {"date"},
    **dict.fromkeys(("terms", "sort", "last_value"), SORTABLE),
    **dict.fromkeys(("min", "max"), NUMBERS | {"date"}),
    **dict.fromkeys(("sum", "average"), NUMBERS),
}


@pytest.fixture
def kibana():
    with FakeKibana().running() as server:
        yield server


@pytest.fixture
def setup(cli, monkeypatch):
    """Without a cluster, to which only the creating of indices would go."""
    monkeypatch.setattr("logwarden.cli.cluster.install", lambda *_: None)
    monkeypatch.setenv("LOGWARDEN_ELASTICSEARCH__API_KEY", SECRET)
    return lambda url, *more, status=0: cli("setup", "--kibana", url, *more, status=status).output


def fields_in(query):
    return re.findall(r"([\w.@]+):", re.sub(r"_exists_:([\w.]+)", r"\1:*", query))


def links_of(view):
    formats = json.loads(view["attributes"]["fieldFormatMap"])
    return {field: each["params"] for field, each in formats.items()}


def test_the_generated_files_are_up_to_date():
    folder = KIBANA.parent
    sources = sorted([folder / "build.py", *folder.rglob("*.yml")])
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in sources]

    assert digests == (KIBANA / "sources.sha256").read_text().split()[::2], "make kibana"


def test_the_default_settings_import_the_generated_files_unchanged():
    assert saved_objects(Settings(index=USUAL_SOURCES), "default") == BUILT
    rule = json.loads((KIBANA / "rule.ndjson").read_bytes())
    assert detection_rule(Settings(), "default") == rule


@pytest.mark.parametrize("prefix", ["logwarden", "acme.eu", "logwarden--x"])
def test_every_reference_resolves_and_every_object_is_used(prefix):
    objects = saved_objects(Settings(index_prefix=prefix), "soc")
    known = {(each["type"], each["id"]) for each in objects}
    referred = {(ref["type"], ref["id"]) for each in objects for ref in each["references"]}
    for view in (each for each in objects if each["type"] == "index-pattern"):
        for link in links_of(view).values():
            app, id = re.match(r"(\w+)#/view/([^?]+)", link["urlTemplate"]).groups()
            referred.add(({"dashboards": "dashboard", "discover": "search"}[app], id))

    assert referred == known
    assert len(known) == len(objects)
    assert {panel.index for panel in panels_in(objects)} == {f"{prefix}-{kind}" for kind in FIELDS}


def test_each_of_five_dashboards_links_to_all_and_has_its_own_time_range():
    dashboards = {each["id"]: each for each in BUILT if each["type"] == "dashboard"}

    assert len(dashboards) == 5
    for each in dashboards.values():
        assert {ref["id"] for ref in each["references"]} >= dashboards.keys()
        assert each["attributes"]["timeRestore"]


def test_every_field_is_mapped_with_a_usable_type():
    for panel in panels_in(BUILT):
        mapped = FIELDS[panel.index.removeprefix("logwarden-")]
        assert set(fields_in(panel.query)) <= mapped.keys(), panel.title
        for column in panel.columns:
            if (field := column["sourceField"]) != RECORDS:
                assert mapped[field]["type"] in USABLE[column["operationType"]], panel.title
    rule = detection_rule(Settings(), "default")
    assert FIELDS["alerts"].keys() >= {
        *fields_in(rule["query"]),
        *(each["field"] for each in rule["severity_mapping"] + rule["risk_score_mapping"]),
        *rule["investigation_fields"]["field_names"],
        rule["rule_name_override"],
        rule["timestamp_override"],
    }


def test_only_ids_become_links_and_they_are_encoded_and_stay_in_kibana():
    views = [each for each in BUILT if each["type"] == "index-pattern"]
    links = {field: link for view in views for field, link in links_of(view).items()}

    assert links.keys() == {"logwarden.incident_id", "logwarden.source_ids"}
    for link in links.values():
        assert re.fullmatch(r"\w+#/view/[^{]+\{\{value\}\}[^{]+", link["urlTemplate"])


def load_demo(rig, cli, folder):
    """Ending yesterday, and in two runs, because drift is measured against an earlier one."""
    shift = timedelta(days=(datetime.now(UTC) - START).days - DAYS)
    events = list(map(json.loads, write_sample(folder).read_bytes().splitlines()))
    for event in events:
        event["@timestamp"] = (datetime.fromisoformat(event["@timestamp"]) + shift).isoformat()
    for part, index in ((events[:500], "early"), (events[500:], "late")):
        rig.ingest(part, f"logs-{index}")
        cli("run", "--once", "--since", "now-5d", "--index", f"{rig.name}-logs-{index}")


def test_with_the_demo_loaded_everything_shows_data(rig, llm, cli, kibana, tmp_path, subtests):
    cli("setup", "--kibana", kibana.url)
    load_demo(rig, cli, tmp_path)
    objects = list(kibana.stored[OBJECTS].values())
    views = {
        each["attributes"]["title"]: each
        for each in objects
        if "timeFieldName" in each["attributes"]
    }
    panels = list(panels_in(objects))

    def search(index, body):
        return rig.cluster.request("POST", f"/{index}/_search", body)

    def matching(index, query):
        return search(index, {"query": {"query_string": {"query": query}}})["hits"]

    def click(index, field, value, target):
        address = links_of(views[index])[field]["urlTemplate"].replace("{{value}}", quote(value))
        return matching(target, re.search(r"query:'(.*)'", unquote(address))[1])["hits"]

    for panel in panels:
        with subtests.test(panel.title):
            answer = search(panel.index, panel.search())
            assert answer["hits"]["hits"]
            # It takes ten events labelled by analysts, and the classifier flags fewer in the demo.
            assert set(panel.empty_columns(answer)) <= {"logwarden.drift.analyst_errors"}

    alerts, incidents = f"{rig.name}-alerts", f"{rig.name}-incidents"
    incident = max(rig.documents("incidents"), key=lambda each: each["event"]["risk_score"])
    with subtests.test("an incident leads to its alerts, and an alert to its events"):
        ours = incident["logwarden"]
        found = click(incidents, "logwarden.incident_id", ours["incident_id"], alerts)
        assert found and {hit["_id"] for hit in found} <= set(ours["alert_ids"])
        alert = found[0]["_source"]["logwarden"]
        logs = load_settings().index
        assert logs in views
        (event,) = click(alerts, "logwarden.source_ids", alert["source_ids"][0], logs)
        assert f"{event['_index']}/{event['_id']}" == alert["evidence"][0]["ref"]

    with subtests.test("the rule finds each alert that was just written, unless it is cleared"):
        (rule,) = kibana.stored[RULES].values()
        recent = f"({rule['query']}) AND {rule['timestamp_override']}:[{rule['from']} TO now]"
        rig.update("alerts", ours["alert_ids"][0], {"logwarden": {"verdict": {"label": "benign"}}})
        written = len(rig.documents("alerts"))
        assert matching(*rule["index"], recent)["total"]["value"] == written - 1 > 0

    with subtests.test("merged incidents and closed alerts are left out"):
        for each in rig.documents("incidents"):
            rig.update("incidents", each["event"]["id"], {"logwarden": {"merged_into": "another"}})
        for each in rig.documents("alerts"):
            rig.update("alerts", each["event"]["id"], {"logwarden": {"status": "closed"}})
        rig.cluster.request("POST", f"/{alerts},{incidents}/_refresh")
        for panel in panels:
            if panel.index == incidents or "Review queue" in panel.title:
                assert not search(panel.index, panel.search())["hits"]["hits"], panel.title


def test_importing_again_overwrites_and_another_prefix_or_space_does_not(
    setup, kibana, monkeypatch
):
    setup(kibana.url)
    assert f"{kibana.url}/app/dashboards#/view/logwarden--overview" in setup(kibana.url)
    monkeypatch.setenv("LOGWARDEN_INDEX_PREFIX", "acme")
    setup(kibana.url)
    setup(kibana.url, "--space", "soc")

    objects, rules = kibana.stored[OBJECTS], kibana.stored[RULES]
    assert len({id for _, id in objects}) == len(objects) == 3 * len(BUILT)
    assert [(space, rule["name"], *rule["index"]) for (space, _), rule in rules.items()] == [
        (None, "[logwarden] Alerts", "logwarden-alerts"),
        (None, "[acme] Alerts", "acme-alerts"),
        ("soc", "[acme] Alerts", "acme-alerts"),
    ]


def test_the_logs_view_has_the_index_pattern(setup, kibana):
    setup(kibana.url, "--index", "logwarden--app*, eu:logs-*,-logs-debug*")

    view = kibana.stored[OBJECTS][None, "logwarden--logs"]
    assert view["attributes"]["title"] == "logwarden--app*,eu:logs-*,-logs-debug*"


@pytest.mark.parametrize("trust", ["ca_file", "fingerprint", None])
def test_it_uses_the_clusters_credentials_and_trust_under_a_base_path(setup, monkeypatch, trust):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.configure_cert(tls)
    authority.cert_pem.write_to_path("ca.pem")
    der = ssl.PEM_cert_to_DER_cert(certificate.cert_chain_pems[0].bytes().decode())
    values = {"ca_file": "ca.pem", "fingerprint": hashlib.sha256(der).hexdigest()}

    with FakeKibana(tls, "/kb").running() as kibana:
        monkeypatch.setenv("LOGWARDEN_ELASTICSEARCH__URL", kibana.url)
        if trust:
            monkeypatch.setenv(f"LOGWARDEN_ELASTICSEARCH__{trust.upper()}", values[trust])
        output = setup(f"{kibana.url}/kb/", "--space", "soc", status=0 if trust else 1)

    sent = {request.headers["authorization"] for request in kibana.requests}
    assert sent == ({f"ApiKey {SECRET}"} if trust else set())
    assert (f"{kibana.url}/kb/s/soc/app/dashboards" if trust else "on certificates") in output


REJECTED = {"id": "logwarden--health", "error": {"type": "missing_references"}}


@pytest.mark.parametrize(
    ("api", "answer", "message"),
    [
        ("/api/status", (401, {"message": "Unauthorized"}), "Check elasticsearch.api_key"),
        ("/api/status", (200, b"<html>"), "does not answer as Kibana does"),
        ("/api/status", (200, {"status": "ok"}), "does not answer as Kibana does"),
        ("/api/status", (404, b"<html>"), "base path"),
        ("/api/status", (503, b"Not ready"), "may still be starting"),
        ("/api/status", (200, {"status": {}, "version": {"number": "8.9.2"}}), "8.14 or later"),
        ("/api/status", (302, "/login"), "redirects to /login"),
        ("/api/spaces/space/soc", (404, {"message": "Not Found"}), "has no space soc"),
        (OBJECTS, (403, {"message": "Unable to bulk_create"}), "bulk_create. The account lacks"),
        (OBJECTS, (200, {"success": False, "errors": [REJECTED]}), "health (missing_references)"),
        (OBJECTS, (200, {"success": False}), "gave no reason"),
    ],
)
def test_a_failure_names_its_cause(setup, kibana, api, answer, message):
    kibana.answers[api] = answer

    output = setup(kibana.url, "--space", "soc", status=1)

    assert message in output
    assert SECRET not in output
    assert api in kibana.requests[-1].target


def test_a_space_needs_an_address(cli):
    assert "--space needs --kibana" in cli("setup", "--space", "soc", status=2).output


def test_the_clusters_own_address_or_a_closed_port_is_named(setup, upstream, closed_url):
    assert "does not answer as Kibana does" in setup(upstream, status=1)
    assert f"Cannot reach Kibana at {closed_url}" in setup(closed_url, status=1)


@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        ((404, {"message": "Not Found"}), 0, "this Kibana has no Security app"),
        ((403, {"message": "Forbidden"}), 1, "The dashboards are imported, but the detection rule"),
        ((200, {"errors": [{"rule_id": "r", "error": {"message": "No key"}}]}), 1, "r (No key)"),
    ],
)
def test_the_dashboards_do_not_depend_on_the_rule(setup, kibana, answer, status, message):
    kibana.answers[RULES] = answer

    assert message in setup(kibana.url, status=status)
    assert len(kibana.stored[OBJECTS]) == len(BUILT)


@pytest.mark.parametrize(
    ("url", "space", "message"),
    [
        (f"http://elastic:{SECRET}@{{}}", "soc", "not inside --kibana"),
        (f"elastic:{SECRET}@{{}}", "soc", "an address like"),
        ("", "soc", "an address like"),
        ("http://{}/s/soc", "soc", "with --space"),
        ("http://{}/app/home#/", "soc", "not a page"),
        ("http://{}", "../x", "a space's id"),
    ],
)
def test_a_wrong_address_or_space_is_refused_before_any_request(setup, kibana, url, space, message):
    output = setup(url.format(kibana.url.removeprefix("http://")), "--space", space, status=2)

    assert message in output
    assert SECRET not in output
    assert kibana.requests == []
