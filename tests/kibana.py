"""Stand-ins for Kibana: a server that takes imports, and the searches that its panels send."""

import json
import re
from email import message_from_bytes
from typing import NamedTuple

from tests.proxy import JsonHandler, LocalServer, Request

OBJECTS = "/api/saved_objects/_import"
RULES = "/api/detection_engine/rules/_import"
RECORDS = "___records___"


class FakeKibana(LocalServer):
    def __init__(self, tls=None, base_path=""):
        super().__init__(_Handler, tls)
        self.base_path = base_path
        self.requests = []
        self.stored = {OBJECTS: {}, RULES: {}}
        self.answers = {
            "/api/status": (200, {"status": {"overall": {}}, "version": {"number": "8.19.0"}}),
            "/api/spaces/space/soc": (200, {"id": "soc"}),
        }
        """By path. A 302 has an address in place of a body."""

    def answer(self, request):
        self.requests.append(request)
        parts = re.fullmatch(rf"{self.base_path}(?:/s/([^/]+))?([^?]*)\??(.*)", request.target)
        space, api, query = parts.groups() if parts else (None, None, None)
        if api in self.answers:
            return self.answers[api]
        if api not in self.stored:
            return 404, {"message": "Not Found"}
        head = f"content-type: {request.headers['content-type']}\r\n\r\n".encode()
        (file,) = message_from_bytes(head + request.body).get_payload()
        is_upload = file.get_param("name", header="content-disposition") == "file"
        if not (is_upload and file.get_filename().endswith(".ndjson")):
            return 400, {"message": "Expected an .ndjson file."}
        if "kbn-xsrf" not in request.headers:
            return 400, {"message": "Request must contain a kbn-xsrf header."}
        for each in map(json.loads, file.get_payload(decode=True).splitlines()):
            key = space, each.get("rule_id") or each["id"]
            if key in self.stored[api] and query != "overwrite=true":
                return 200, {"success": False, "errors": [{"error": {"type": "conflict"}}]}
            self.stored[api][key] = each
        return 200, {"success": True}


class _Handler(JsonHandler):
    def do_GET(self):  # noqa: N802
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, self.read_body())
        status, body = self.server.answer(request)
        if status == 302:
            self.send_response(status)
            self.send_header("location", body)
            self.end_headers()
        else:
            self.send_json(status, body)

    do_POST = do_GET  # noqa: N815


class Panel(NamedTuple):
    title: str
    index: str
    since: str
    query: str
    columns: list
    """Lens's columns. A saved search's have the operations "show" and "sort"."""

    def search(self):
        filters = [{"range": {"@timestamp": {"gte": self.since, "lte": "now"}}}]
        if self.query:
            filters.append({"query_string": {"query": self.query}})
        body = {"query": {"bool": {"filter": filters}}}
        metrics = {each["id"]: _metric(each) for each in self.columns if _is_metric(each)}
        aggregations = metrics
        for column in reversed([each for each in self.columns if each.get("isBucketed")]):
            aggregations = metrics | {"buckets": _buckets(column) | {"aggs": aggregations}}
        sort = [each["sourceField"] for each in self.columns if each["operationType"] == "sort"]
        return body | {"aggs": aggregations, "sort": sort}

    def empty_columns(self, answer):
        """The fields of the metrics that have no value in any innermost bucket."""
        leaves = [answer.get("aggregations", {})]
        for _ in (each for each in self.columns if each.get("isBucketed")):
            leaves = [bucket for leaf in leaves for bucket in leaf["buckets"]["buckets"]]
        return [
            each["sourceField"]
            for each in filter(_is_metric, self.columns)
            if not any(_has_value(leaf[each["id"]]) for leaf in leaves)
        ]


def _is_metric(column):
    return column.get("isBucketed") is False


def _has_value(metric):
    return metric["doc_count"] > 0 if "doc_count" in metric else metric["value"] is not None


def _metric(column):
    operation, field = column["operationType"], column["sourceField"]
    if operation == "count":
        return {"filter": {"match_all": {}}}
    if operation == "last_value":
        latest = {"size": 1, "sort": [{column["params"]["sortField"]: "desc"}]}
        return {"filter": {"exists": {"field": field}}, "aggs": {"last": {"top_hits": latest}}}
    return {"avg" if operation == "average" else operation: {"field": field}}


def _buckets(column):
    field, params = column["sourceField"], column["params"]
    if column["operationType"] == "date_histogram":
        return {"auto_date_histogram": {"field": field}}
    order = {params["orderBy"]["columnId"]: params["orderDirection"]}
    return {column["operationType"]: {"field": field, "size": params["size"], "order": order}}


def panels_in(objects):
    """Each panel and control that queries. References are followed by name, as Kibana does."""
    by_key = {(each["type"], each["id"]): each for each in objects}

    def follow(owner, name):
        (found,) = (each for each in owner["references"] if each["name"] == name)
        return by_key[found["type"], found["id"]]

    for dashboard in (each for each in objects if each["type"] == "dashboard"):
        attributes = dashboard["attributes"]
        for title, view, query, columns in _parts_of(dashboard, follow):
            assert not query["query"] or query["language"] == "lucene"
            index, since = view["attributes"]["title"], attributes["timeFrom"]
            yield Panel(f"{attributes['title']}: {title}", index, since, query["query"], columns)


def _parts_of(dashboard, follow):
    attributes = dashboard["attributes"]
    for id, control in json.loads(attributes["controlGroupInput"]["panelsJSON"]).items():
        view = follow(dashboard, f"controlGroup_{id}:optionsListDataView")
        given = control["explicitInput"]
        count = {"id": "n", "operationType": "count", "sourceField": RECORDS, "isBucketed": False}
        params = {"size": 10, "orderBy": {"columnId": "n"}, "orderDirection": "desc"}
        terms = {"operationType": "terms", "isBucketed": True, "params": params}
        columns = [terms | {"sourceField": given["fieldName"]}, count]
        yield given["title"], view, {"query": ""}, columns
    for panel in json.loads(attributes["panelsJSON"]):
        id, config = panel["panelIndex"], panel["embeddableConfig"]
        if panel["type"] == "links":
            for link in config["attributes"]["links"]:
                follow(dashboard, f"{id}:{link['destinationRefName']}")
        elif panel["type"] == "search":
            search = follow(dashboard, f"{id}:{panel['panelRefName']}")
            saved = search["attributes"]
            source = json.loads(saved["kibanaSavedObjectMeta"]["searchSourceJSON"])
            columns = [{"operationType": "show", "sourceField": each} for each in saved["columns"]]
            columns += [{"operationType": "sort", "sourceField": each} for each, _ in saved["sort"]]
            yield config["title"], follow(search, source["indexRefName"]), source["query"], columns
        else:
            state = config["attributes"]["state"]
            assert not state["filters"], "Write it as a query, which the tests can send."
            for name, layer in state["datasourceStates"]["formBased"]["layers"].items():
                view = follow(dashboard, f"{id}:indexpattern-datasource-layer-{name}")
                columns = [layer["columns"][each] | {"id": each} for each in layer["columnOrder"]]
                yield config["attributes"]["title"], view, state["query"], columns
