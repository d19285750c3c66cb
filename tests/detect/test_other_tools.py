"""Other tools' alerts keep their names, and are read on their own scales."""

from pathlib import Path

import pytest

from tests.logs import ATTACKER, at

HOUR = 3600


def eve(name="Beacon", hour=0, severity=1, **fields):
    alert = {"signature": name, "severity": severity}
    return {"timestamp": at(hour * HOUR).isoformat(), "flow_id": 1, "alert": alert, **fields}


def ecs(dataset, severity=None, kind="alert", **fields):
    event = {"dataset": dataset, "kind": kind, "severity": severity}
    return {"@timestamp": at(0).isoformat(), "message": "Beacon", "event": event, **fields}


def wazuh(level, **fields):
    return {
        "timestamp": at(0).isoformat(),
        "rule": {"level": level, "description": "Beacon"},
        **fields,
    }


@pytest.mark.parametrize(
    ("event", "severity"),
    [
        *zip(map(wazuh, (15, 12, 10, 5)), ("critical", "high", "medium", None), strict=True),
        (eve(severity=1), "high"),
        (eve(severity=3), None),
        (ecs("endpoint.alerts", 73), "high"),
        (ecs("endpoint.alerts", 21), None),
        (ecs("aws.guardduty", 8, kind="event"), "high"),
        (ecs("aws.guardduty", 2, kind="event"), None),
        (ecs("m365_defender.incident", 4), "high"),
        (ecs("microsoft_defender_endpoint.log", 1), None),
        (ecs("crowdstrike.falcon", 1, crowdstrike={"SeverityName": "High"}), "high"),
        (ecs("crowdstrike.falcon", 2), None),
        (ecs("crowdstrike.alert", 30), None),
        (ecs("crowdstrike.alert", 90), "critical"),
        (ecs("o365.audit", 2), None),
        (ecs("panw.panos", 1), "critical"),
        (ecs("acme.edr", 1, acme={"severity": "CRITICAL"}), "critical"),
        (ecs("acme.edr", 1, acme={"severity": "low", "part": {"severity": "high"}}), None),
        (
            ecs("acme.edr", kind=["alert", "event"], acme={"severity_label": "Very High"}),
            "critical",
        ),
        (ecs("acme.edr", acme={"priority": "P2"}), "high"),
        ({"alert": {"signature": "Beacon", "severity": 1}}, "high"),
        ({"type": "Beacon", "severity": 8, "service": {"serviceName": "guardduty"}}, "high"),
        (ecs("acme.edr", 1), None),
        (ecs("acme.app", kind="event", acme={"severity": "high"}), None),
    ],
)
def test_each_vendors_scale_is_read_in_its_own_direction(scan, event, severity):
    found = [(it["rule"]["name"], it["logwarden"]["severity"]) for it in scan([event]).alerts]

    assert found == ([("Beacon", severity)] if severity else [])


@pytest.mark.parametrize(
    "head",
    [
        "03/02/2026-10:00:00.000000  [**] [1:20:1] Beacon [**]",
        "03/02/26-10:00:00.000000  [**] [1:20:1] Beacon [**]",
        '03/02-10:00:00.000000 [**] [1:20:1] "Beacon" [**]',
        "Mar  2 10:00:00 ids snort[12]: [1:20:1] Beacon",
    ],
)
@pytest.mark.parametrize(
    "ends", ["{TCP} 10.0.0.23:5000 -> 192.0.2.9:80", "{ICMP} 10.0.0.23 -> 192.0.2.9"]
)
def test_fast_alerts_are_read_in_each_form(scan, head, ends):
    (alert,) = scan(
        [f"{head} [Classification: Trojan] [Priority: 1] {ends}"], "--year", 2026
    ).alerts

    assert alert["message"].startswith("Beacon from 10.0.0.23 to 192.0.2.9")
    assert alert["@timestamp"] == "2026-03-02T10:00:00.000Z"


def test_guarddutys_own_finding_says_whom_the_instance_called(scan):
    call = {"connectionDirection": "OUTBOUND", "localIpDetails": {"ipAddressV4": "10.0.0.23"}}
    call["remoteIpDetails"] = {"ipAddressV4": "192.0.2.9"}
    service = {"serviceName": "guardduty", "action": {"networkConnectionAction": call}}

    (alert,) = scan([{"detail": {"type": "Backdoor", "severity": 8, "service": service}}]).alerts

    assert alert["message"] == "Backdoor from 10.0.0.23 to 192.0.2.9"


def test_a_grave_alert_cannot_be_made_routine(scan):
    rehearsal = [eve(hour=hour, src_ip="192.0.2.1", dest_ip="10.0.0.1") for hour in range(10)]

    result = scan([*rehearsal, eve(hour=11, src_ip=ATTACKER, dest_ip="10.0.0.2")])

    found = [(alert["source"]["ip"], alert["logwarden"]["count"]) for alert in result.alerts]
    assert (found, len(result.incidents)) == ([("192.0.2.1", 10), (ATTACKER, 1)], 2)


def test_strangers_who_fire_one_signature_at_one_target_are_one_incident(scan):
    result = scan(eve(hour=n, src_ip=f"192.0.2.{n}", dest_ip="10.0.0.1") for n in range(9))

    assert (len(result.alerts), len(result.incidents)) == (9, 1)


def test_a_medium_alert_fades_as_it_becomes_routine(scan):
    result = scan([*(eve("Routine", hour, 2) for hour in range(5)), eve("Novel", 5, 2)])

    assert result.names == ["Routine", "Novel"]


def test_an_exception_for_one_alert_leaves_the_others_about_that_address(rig, cli, scan):
    events = [
        eve(name, src_ip=ATTACKER) | {"@timestamp": at(0).isoformat()} for name in ("A*", "AB")
    ]
    rig.ingest(events)
    cli("backfill", "--from", "2026-03-02")
    (alert,) = rig.documents("alerts", {"term": {"rule.name": "A*"}})

    Path("a.yml").write_text(cli("feedback", alert["event"]["id"], "--false-positive").stdout)

    result = scan(events, "--exceptions", "a.yml")
    assert result.names == ["AB"] and "not loaded" not in result.output


def test_wazuhs_windows_fields_are_read_without_their_xml_entities(scan):
    data = {"commandLine": "cmd /c a &amp;&amp; b &gt; &quot;c&quot;"}
    windows = {"system": {"channel": "Security", "eventID": "4688"}, "eventdata": data}

    (verdict,) = scan([wazuh(3, data={"win": windows})]).verdicts

    assert verdict["fields"]["process.command_line"] == 'cmd /c a && b > "c"'
