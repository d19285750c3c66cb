"""Weak signals, and other tools' alerts."""

from pathlib import Path

from tests.logs import ssh, syslog

HOUR, DAY = 3600, 86_400


def routine(hours, host="db01"):
    return [syslog("app", f"tick {n}", n * 600, host) for n in range(hours * 6)]


def logins(*more):
    usual = [ssh("Accepted", 0, "ana", "10.0.0.9"), ssh("Accepted", 0, "ops", "10.0.0.8", "db01")]
    return [*usual, *more]


def signals(result):
    return [
        name for each in result.verdicts for name in each["fields"].get("logwarden.signals", ())
    ]


def test_weak_signals_alert_only_together_and_are_explained(scan):
    one = scan(logins(ssh("Accepted", 2 * DAY, "ana", "192.0.2.7")))
    three = scan(logins(ssh("Accepted", 2 * DAY + 16 * HOUR, "ana", "192.0.2.7", "db01")))

    assert (signals(one), one.alerts) == (["new_address"], [])
    assert three.names == ["Several unusual things at once"]
    explanation = three.alerts[0]["logwarden"]["explanation"]
    assert "the first login of ana on db01" in explanation
    assert "the first login of ana at this time of day" in explanation


def test_nothing_is_unusual_while_learning(scan):
    assert signals(scan(logins(ssh("Accepted", 16 * HOUR, "ana", "192.0.2.7", "db01")))) == []


def test_a_new_template_is_a_signal_once(scan):
    new = [syslog("kernel", "module loaded out of tree", 2 * DAY + n, "db01") for n in range(3)]

    assert signals(scan([*routine(1), *new])) == ["new_template"]


def test_a_rate_spike_is_a_signal_and_a_steady_flood_is_not(scan):
    def flood(start):
        return [syslog("app", "tick 1", start + n / 10, "db01") for n in range(600)]

    rules = alerting_on("rate_spike")

    assert len(scan([*routine(30), *flood(30 * HOUR)], *rules).alerts) == 1
    assert scan([*routine(30), *flood(HOUR), *flood(30 * HOUR)], *rules).alerts == []


def alerting_on(signal):
    Path("rules").mkdir()
    Path("rules/signal.yml").write_text(
        "title: Signal\nlogsource: {category: behaviour}\n"
        f"detection: {{selection: {{logwarden.signals: {signal}}}, condition: selection}}"
    )
    return "--rules", "rules"


def test_a_steady_host_that_goes_silent_is_a_signal(scan):
    lines = sorted([*routine(30, "web01"), *routine(26, "db01"), *routine(3, "laptop")])

    (alert,) = scan(lines, *alerting_on("silence")).alerts

    assert (alert["host"]["name"], alert["@timestamp"]) == ("db01", "2026-03-03T12:00:00.000Z")
