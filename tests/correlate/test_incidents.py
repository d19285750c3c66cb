"""Which alerts make one incident, how grave it is, and what it tells the analyst."""

import json
import sqlite3

import pytest
import yaml

from tests.logs import ATTACKER, INJECTION, at, guesses, intrusion, request, ssh, sudo, syslog
from tests.rig import shipped

HOUR = 3600
SHADOW = "/usr/bin/cat /etc/shadow"
DAY = ("backfill", "--from", "2026-03-02", "--to", "2026-03-03", "--no-llm")


def hosts_of(result):
    return sorted(incident["related"]["hosts"] for incident in result.incidents)


def on(host, line, **host_fields):
    return shipped(line, host={"name": host, **host_fields})


def test_an_attack_is_followed_from_address_to_account_to_host_and_the_next_host(scan):
    result = scan(
        [
            on("web01", request(INJECTION), ip="10.0.0.10"),
            ssh("Accepted", 2 * HOUR, "ana"),
            sudo(SHADOW, 2 * HOUR + 60, "ana"),
            ssh("Accepted", 2 * HOUR + 600, "bo", "10.0.0.10", "db01"),
            sudo(SHADOW, 2 * HOUR + 700, "bo", "db01"),
        ]
    )

    (incident,) = (each["logwarden"] for each in result.incidents)
    assert incident["entry_point"] == f"A login as ana on web01 from {ATTACKER}."
    assert [step["message"] for step in incident["timeline"] if not step["alert_id"]] == [
        f"Login as ana on web01 from {ATTACKER}",
        "Login as bo on db01 from 10.0.0.10",
    ]
    assert incident["timeline"][0]["evidence"][0]["ref"] == "input.log:1"
    assert incident["indicators"] == [{"type": "ip", "value": ATTACKER}]
    assert f"Block {ATTACKER}, unless it is yours." in incident["actions"]


@pytest.mark.parametrize(
    ("status", "strangers", "is_linked"), [(200, 0, 1), (404, 0, 0), (200, 9, 0)]
)
def test_an_exploit_explains_activity_inside_unless_refused_or_one_of_many(
    scan, status, strangers, is_linked
):
    others = [request(INJECTION, -n * 60, address=f"198.51.100.{n}") for n in range(strangers)]
    lines = [*others, request(INJECTION, 10, status), sudo(SHADOW, 900, "www-data")]

    incident = scan([on("web01", line) for line in lines]).incidents[0]

    assert incident["related"]["ip"] == [ATTACKER] * is_linked
    assert incident["logwarden"]["entry_point"].startswith("Possibly" if is_linked else "Unknown")


@pytest.mark.parametrize(
    ("user", "other_hosts", "count"), [("ana", 0, 1), ("root", 0, 2), ("ana", 20, 2)]
)
def test_an_account_links_hosts_unless_it_is_everywhere(scan, user, other_hosts, count):
    usual = [ssh("Accepted", -HOUR, user, f"10.0.1.{n}", f"h{n}") for n in range(other_hosts)]

    result = scan([*usual, sudo(SHADOW, 0, user), sudo(SHADOW, 60, user, "db01")])

    assert len(result.incidents) == count


@pytest.mark.parametrize(("colleagues", "count"), [(0, 1), (20, 2)])
def test_a_busy_host_does_not_link_its_users(scan, colleagues, count):
    usual = [ssh("Accepted", -HOUR, f"user{n}", f"10.0.1.{n}") for n in range(colleagues)]

    assert len(scan([*usual, sudo(SHADOW, 0, "ana"), sudo(SHADOW, 60, "bo")]).incidents) == count


@pytest.mark.parametrize(
    "crowd",
    [
        lambda n: ssh("Accepted", -HOUR, f"user{n}", "10.0.0.1", "vpn"),
        lambda n: request("/", -HOUR, address="10.0.0.1", agent=f"Browser/{n}"),
    ],
    ids=["NAT", "proxy"],
)
def test_a_shared_address_links_nothing_and_is_not_offered_for_blocking(scan, crowd):
    attacks = [
        on("shop", request(INJECTION, address="10.0.0.1")),
        *guesses(5, 60, address="10.0.0.1", host="db01"),
    ]

    alone, shared = scan(attacks), scan([*map(crowd, range(20)), *attacks])

    assert (hosts_of(alone), hosts_of(shared)) == ([["db01", "shop"]], [["db01"], ["shop"]])
    assert [each["logwarden"]["indicators"] for each in shared.incidents] == [[], []]


def test_a_process_links_to_its_child_on_a_busy_host(scan):
    def process(user, id, parent):
        command = {"command_line": SHADOW, "entity_id": id, "parent.entity_id": parent}
        return {
            "@timestamp": at(0).isoformat(),
            "host.name": "web01",
            "user.name": user,
            "process": command,
        }

    usual = [ssh("Accepted", -HOUR, f"user{n}", f"10.0.1.{n}") for n in range(20)]
    result = scan(
        [*usual, process("ana", "b", "a"), process("root", "c", "b"), process("bo", "d", "a")]
    )

    assert sorted(each["related"]["user"] for each in result.incidents) == [["ana", "root"], ["bo"]]


def test_a_tool_that_moves_to_a_neighbouring_address_stays_one_incident(scan):
    sources = [
        ("10.1.0.5", "w3af"),
        ("10.1.4.9", "w3af"),
        ("10.1.4.10", "nikto"),
        ("10.2.0.5", "w3af"),
    ]

    result = scan(
        request("/", 600 * n, 200, ip, agent=tool) for n, (ip, tool) in enumerate(sources)
    )

    assert sorted(len(each["related"]["ip"]) for each in result.incidents) == [1, 1, 2]


@pytest.mark.parametrize(
    ("lines", "severity"),
    [
        ([request(INJECTION, status=403)], "low"),
        ([request(INJECTION)], "medium"),
        ([*guesses(12, user="ana"), ssh("Accepted", 30, "ana")], "high"),
        (
            [
                *guesses(12, user="ana"),
                ssh("Accepted", 30, "ana"),
                syslog(
                    "useradd[9]",
                    "new user: name=svc, UID=1007, GID=1007, home=/s, shell=/bin/sh",
                    90,
                ),
            ],
            "critical",
        ),
    ],
)
def test_severity_follows_how_far_it_got(scan, lines, severity):
    assert [each["logwarden"]["severity"] for each in scan(lines).incidents] == [severity]


def listed(cli, *options):
    return [each["logwarden"] for each in json.loads(cli("incidents", "--json", *options).stdout)]


@pytest.mark.parametrize("loses_state", [False, True])
def test_a_closed_incident_stays_closed_and_new_activity_is_new(rig, cli, monkeypatch, loses_state):
    rig.ingest(guesses(5))
    cli(*DAY)
    (first,) = listed(cli)
    cli("feedback", first["id"], "--close", "--note", "Blocked")
    cli(*DAY)
    assert listed(cli) == []
    rig.ingest([*guesses(7, start=HOUR), request(INJECTION, HOUR)])
    if loses_state:
        monkeypatch.setenv("LOGWARDEN_STATE_DIR", "another")

    cli(*DAY)
    cli(*DAY)

    closed, new = listed(cli, "--all")
    assert (closed["id"], closed["status"], closed["count"]) == (first["id"], "closed", 5)
    assert (new["status"], new["count"]) == ("open", 8)
    assert rig.evidence_count() == 13


@pytest.mark.parametrize("closed_at", [3 * HOUR, 600])
def test_a_closed_incident_swallows_nothing_whatever_its_events_are_dated(rig, cli, closed_at):
    rig.ingest([request(INJECTION), request(INJECTION, closed_at)])
    for round in (1, 2):
        cli(*DAY)
        cli("feedback", listed(cli)[0]["id"], "--close")
        rig.ingest([request(INJECTION, 60 * round)] * 3 * round)

    cli(*DAY)
    cli(*DAY)

    found = sorted((each["count"], each["status"]) for each in listed(cli, "--all"))
    assert found == [(2, "closed"), (3, "closed"), (6, "open")]


@pytest.mark.parametrize("is_read_first", [False, True])
def test_a_lost_state_neither_swallows_nor_doubles_what_came_after_a_closing(
    rig, cli, monkeypatch, is_read_first
):
    rig.ingest(request(INJECTION, hour * HOUR) for hour in (1, 5, 9))
    cli(*DAY)
    cli("feedback", listed(cli)[0]["id"], "--close")
    rig.ingest([request(INJECTION, 3 * HOUR)])
    if is_read_first:
        cli(*DAY)

    for state in ("second", "second", "third"):
        monkeypatch.setenv("LOGWARDEN_STATE_DIR", state)
        cli(*DAY)

    found = sorted((each["count"], each["status"]) for each in listed(cli, "--all"))
    assert (found, rig.evidence_count()) == ([(1, "open"), (3, "closed")], 4)


def test_an_attack_on_many_hosts_is_linked_to_the_last_and_counts_them_all(scan):
    attacks = [on(f"h{n:02}", request(INJECTION, n)) for n in range(30)]

    result = scan([*attacks, sudo(SHADOW, 90, "www-data", "h29")])

    assert len(result.incidents) == 1
    assert "h00, h01, h02 and 27 more" in result.alerts[0]["message"]


def test_an_attack_on_many_addresses_is_linked_to_the_last(scan):
    attacks = [shipped(request(INJECTION, n), destination={"ip": f"10.0.0.{n}"}) for n in range(30)]

    result = scan([*attacks, on("db01", sudo(SHADOW, 90, "www-data", "db01"), ip="10.0.0.29")])

    assert len(result.incidents) == 1


@pytest.mark.parametrize("boundary", [HOUR, 14 * HOUR])
def test_a_burst_that_crosses_into_the_next_period_is_one_incident(scan, tmp_path, boundary):
    step = {"title": "Export", "name": "export", "logsource": {"category": "application"}}
    step["detection"] = {"it": {"action": "export"}, "condition": "it"}
    burst = {"type": "event_count", "rules": ["export"], "group-by": ["tenant"], "timespan": "10m"}
    rule = {"title": "Many exports", "correlation": burst | {"condition": {"gte": 4}}}
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/a.yml").write_text(yaml.safe_dump_all([step, rule]))
    times = (at(boundary + seconds).isoformat() for seconds in (-200, -190, 190, 200))

    result = scan(
        ({"@timestamp": it, "action": "export", "tenant": "a"} for it in times), "--rules", "rules"
    )

    assert [incident["logwarden"]["count"] for incident in result.incidents] == [4]


def test_the_work_for_one_incident_grows_no_faster_than_its_alerts(scan, monkeypatch):
    steps, connect = [], sqlite3.connect

    def counting(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_progress_handler(lambda: steps.append(1), 1000)
        return connection

    def work(count):
        steps.clear()
        lines = (
            request("/", count - n, address=f"203.0.{n // 250}.{n % 250}", agent="sqlmap/1.8")
            for n in range(count)
        )
        assert len(scan(lines).incidents) == 1
        return len(steps)

    monkeypatch.setattr(sqlite3, "connect", counting)

    assert work(1000) <= 12 * work(100)


def test_an_exported_incident_is_modified_when_it_changes_and_only_then(rig, cli):
    def exported():
        cli(*DAY)
        objects = json.loads(cli("report", "--format", "stix").stdout)["objects"]
        return next(each for each in objects if each["type"] == "incident")

    rig.ingest(guesses(5, start=100))
    first, again = exported(), exported()
    rig.ingest([ssh(seconds=50)])

    later = exported()

    assert first == again
    assert (later["id"], later["created"]) == (first["id"], first["created"])
    assert later["modified"] > first["modified"]


def test_a_reopened_incident_grows_again(rig, cli):
    rig.ingest(guesses(5))
    cli(*DAY)
    id = listed(cli)[0]["id"]
    cli("feedback", id, "--close", "--note", "Blocked")
    cli(*DAY)
    cli("feedback", id, "--reopen", "--true-positive", "--note", "It is back")
    rig.ingest(guesses(7, start=HOUR))

    cli(*DAY)

    (incident,) = listed(cli)
    assert (incident["id"], incident["count"], rig.evidence_count()) == (id, 12, 12)
    assert (incident["label"], incident["note"]) == ("true_positive", "Blocked\nIt is back")
    assert "It is back" in cli("incidents", id).output


def test_a_false_positive_is_offered_an_exception_that_hides_only_it(rig, cli, scan, tmp_path):
    rig.ingest([sudo(SHADOW, user="backup")])
    cli(*DAY)
    (alert,) = rig.documents("alerts")

    offered = cli(
        "feedback", alert["logwarden"]["id"], "--false-positive", "--note", "Backups"
    ).stdout

    assert yaml.safe_load(offered)[0]["reason"] == "Backups"
    assert rig.documents("alerts")[0]["logwarden"]["label"] == "false_positive"
    (tmp_path / "exceptions.yml").write_text(offered)
    lines = [
        sudo(SHADOW, user="backup"),
        sudo("/usr/bin/cp /etc/shadow /tmp", user="backup"),
        sudo(SHADOW, user="ana"),
        sudo(SHADOW, user="backup", host="db01"),
    ]
    verdicts = scan(lines, "--exceptions", "exceptions.yml").verdicts
    assert [each["label"] == "benign" for each in verdicts] == [True, False, False, False]


def test_incidents_are_listed_by_risk_and_mistakes_are_named(rig, cli):
    rig.ingest(intrusion())
    cli(*DAY)

    _, breach, stranger = cli("incidents").output.splitlines()

    assert ("high" in breach, "198.51.100.77" in stranger) == (True, True)
    assert "no incident nope" in cli("feedback", "nope", "--close", status=1).output
    assert "Give --close" in cli("feedback", breach.split()[0], status=2).output
