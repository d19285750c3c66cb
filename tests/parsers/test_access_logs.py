"""The access logs of web servers, proxies and load balancers."""

import json

import pytest

from tests.logs import request, syslog
from tests.parsers.reading import CLIENT, FORGED, TIME, assert_fields, read, read_file

STAMP = "02/Mar/2026:10:00:00"
GET = '"GET /a?b=c HTTP/1.1"'
AGENT = "curl/8.5 (x)"
COMMON = request("/a?b=c", status=404, agent=AGENT)
NGINX = json.dumps({"remote_addr": CLIENT, "request": GET.strip('"'), "status": "404"})
BALANCED = f'{CLIENT}:40100 - -1 -1 -1 404 - 9 9 "GET https://shop:443/a?b=c HTTP/1.1" "{AGENT}"'
HAPROXY = f"{CLIENT}:40100 [{STAMP}.000] www~ shop/web1 0/0/1/9/10 404 9 - - ---- 3/3/0/0/0 0/0"
ENVOY = f"[{TIME}] {GET} 404 -"
CADDY = {"remote_ip": CLIENT, "method": "GET", "uri": "/a?b=c", "headers": {"User-Agent": [AGENT]}}
EXPECTED = {
    "time": TIME,
    "event.category": "web",
    "source.ip": CLIENT,
    "http.request.method": "GET",
    "url.path": "/a",
}

LINES = {
    "quoted client": COMMON.replace(CLIENT, f'"{CLIENT}"'),
    "client with a port": COMMON.replace(CLIENT, f"{CLIENT}:40100"),
    "virtual host second": COMMON.replace(" - - ", " shop.example - "),
    "iso time": COMMON.replace(f"{STAMP} +0000", "2026-03-02T11:00:00+01:00"),
    "under any syslog tag": syslog("3f2a1b[7]", COMMON),
    "iis, no header": f"2026-03-02 10:00:00 10.0.0.5 GET /a b=c 443 - {CLIENT} c - 404 0 2 9",
    "cloudfront without its header": "\t".join(
        ["2026-03-02", "10:00:00", "FRA2", "9", CLIENT, "GET", "d1", "/a", "404", "-", "c", "b=c"]
    ),
    "application load balancer": f"h2 {TIME} app/shop/50dc {BALANCED}",
    "classic load balancer": f"{TIME} shop {BALANCED}",
    "haproxy": f"Mar  2 10:00:01 lb1 haproxy[7]: {HAPROXY} {{a|b}} {{}} {GET}",
    "haproxy on standard output": f'{HAPROXY} "GET /a?b=c',
    "envoy": f'{ENVOY} 0 9 9 8 "{FORGED}, {CLIENT}" "{AGENT}" "id" "shop" "10.0.0.5:80"',
    "istio": f'{ENVOY} via_upstream - "-" 0 9 9 8 "{FORGED}" "{AGENT}" "id" "shop" "10.0.0.5:80" '
    f"inbound|80|| 127.0.0.6:1 10.0.0.5:80 {CLIENT}:40100 - default",
    "proxy manager": f'[{STAMP} +0000] - 404 404 - GET https shop "/a?b=c" [Client {CLIENT}] '
    f'[Length 9] [Gzip -] [Sent-to 10.0.0.5] "{AGENT}" "-"',
    "containerd": f"2026-03-02T10:00:00.000000000Z stdout F {NGINX}",
    "cri-o": f"2026-03-02T11:00:00.000000000+01:00 stderr F {COMMON}",
    "docker compose": f"web-1  | 2026-03-02T10:00:00.000000000Z {COMMON}",
    "kubectl": f"[pod/web-7d4b9/nginx] {COMMON}",
    "json over syslog": syslog("nginx", NGINX),
    "caddy on a console": "2026/03/02 10:00:00.000\tINFO\thttp.log.access\thandled request\t"
    + json.dumps({"request": CADDY, "status": 404}),
}
DOCUMENTS = {
    "docker": {"log": f"{NGINX}\n", "stream": "stdout", "time": TIME},
    "caddy": {"ts": 1772445600.0, "msg": "handled request", "request": CADDY, "status": 404},
    "traefik": {
        "ClientAddr": f"{CLIENT}:40100",
        "ClientHost": FORGED,
        "DownstreamStatus": 404,
        "RequestMethod": "GET",
        "RequestPath": "/a?b=c",
        "StartUTC": TIME,
    },
}


@pytest.mark.parametrize("name", LINES | DOCUMENTS)
def test_a_request_has_its_client_time_url_and_status(name):
    found = read((LINES | DOCUMENTS)[name])

    assert_fields(found, EXPECTED | {"http.response.status_code": 404})
    assert found["url.original"].endswith("/a?b=c")


def test_apaches_log_of_tls_requests_is_read():
    assert_fields(read(f"[{STAMP} +0000] {CLIENT} TLSv1.3 TLS_AES_256 {GET} 9"), EXPECTED)


def test_haproxys_escapes_become_those_of_a_url():
    assert read(f'{HAPROXY} "GET /a?b=#22c HTTP/1.1"')["url.original"] == "/a?b=%22c"


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_a_w3c_header_gives_the_columns_in_any_order(tmp_path, separator):
    cells = {
        "date": "2026-03-02",
        "time": "10:00:00",
        "c-ip": CLIENT,
        "cs(User-Agent)": '"a+b',
        "s-ip": "10.0.0.5",
        "cs-uri-query": "b=c",
        "cs-uri-stem": "/a",
        "cs-method": "GET",
    }
    lines = ["#Version: 1.0"]
    for names in (list(cells), list(reversed(cells))):
        lines += [f"#Fields: {' '.join(names)}", separator.join(map(cells.get, names))]

    first, second = read_file(tmp_path, *lines)

    for found in (first, second):
        assert_fields(found, EXPECTED | {"url.original": "/a?b=c", "user_agent.original": '"a b'})


def test_a_w3c_row_that_does_not_fit_its_header_is_still_an_event(tmp_path):
    (found,) = read_file(tmp_path, "#Fields: date time c-ip cs-uri-stem", "2026-03-02 10:00:00 cut")

    assert_fields(found, {"time": TIME, "message": "cut"})
