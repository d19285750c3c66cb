"""`rules check` and `rules list` tell a rule that can match from one that cannot."""

from pathlib import Path

import pytest
import yaml

from tests.logs import ssh, sudo

PROCESSES = {"product": "windows", "category": "process_creation"}
SSHD = {"product": "linux", "service": "sshd"}


def mine(log_source, *fields, unless=None):
    detection = {"selection": dict.fromkeys(fields, "x"), "condition": "selection"}
    if unless:
        detection |= {"filter": {unless: "x"}, "condition": "selection and not filter"}
    rule = {"title": "Mine", "name": "mine", "logsource": log_source, "detection": detection}
    Path("rules").mkdir(exist_ok=True)
    Path("rules/mine.yml").write_text(yaml.safe_dump(rule))
    return "rules"


@pytest.fixture
def state(cli):
    def run(folder, *lines, title="Mine"):
        Path("a.log").write_text("\n".join(lines))
        listing = cli("rules", "list", "--rules", folder, *["a.log"] * bool(lines)).stdout
        (line,) = (line for line in listing.splitlines() if f" {title} " in line)
        return line.partition(title)[2].strip()

    return run


def test_the_bundled_rules_get_no_remark(cli):
    (summary,) = cli("rules", "check").stdout.splitlines()

    assert "rules loaded" in summary


@pytest.mark.parametrize(
    ("log_source", "field", "meant"),
    [
        (PROCESSES, "CommandLin", "CommandLine"),
        (PROCESSES, "commandline", "CommandLine"),
        (PROCESSES, "process.cmdline", "process.command_line"),
        (PROCESSES, "process.parent.comand_line", "process.parent.command_line"),
        (SSHD, "sorce.ip", "source.ip"),
        ({"category": "webserver"}, "http.request.methd", "http.request.method"),
        (PROCESSES | {"category": "proces_creation"}, "Image", "process_creation"),
        (PROCESSES | {"product": "windwos"}, "Image", "windows"),
        ({"product": "windows", "service": "secuirty"}, "EventID", "security"),
    ],
)
def test_a_misspelt_name_fails_the_check_with_a_suggestion(cli, state, log_source, field, meant):
    folder = mine(log_source, field)

    assert f"did you mean `{meant}`? (Mine)" in cli("rules", "check", folder, status=1).stdout
    assert state(folder).startswith("cannot match: unknown")


@pytest.mark.parametrize(
    ("log_source", "field", "named"),
    [
        (PROCESSES, "Zebra", "field `Zebra`"),
        ({"product": "shop"}, "a", "log source `product: shop`"),
    ],
)
def test_a_name_that_may_be_a_sites_own_is_only_noted(cli, log_source, field, named):
    assert f"Note: unknown {named}" in cli("rules", "check", mine(log_source, field)).stdout


@pytest.mark.parametrize(
    ("log_source", "field"),
    [
        (PROCESSES, "process.parent.pgid"),
        (PROCESSES, "observer.ip"),
        (PROCESSES, "winlog.event_data.Anything"),
        ({"product": "windows", "service": "security"}, "NewTargetUserName"),
        ({"product": "okta", "service": "okta"}, "client.ipAddress"),
    ],
)
def test_a_valid_name_gets_no_remark(cli, log_source, field):
    assert "Mine" not in cli("rules", "check", mine(log_source, field)).stdout


def test_a_misspelt_filter_is_flagged_and_leaves_the_rule_live(cli, state):
    folder = mine(PROCESSES, "Image", unless="ParentImgae")

    assert "`ParentImage`" in cli("rules", "check", folder, status=1).stdout
    assert state(folder) == "live"


def test_given_events_a_rule_is_live_only_if_they_have_its_source_and_fields(cli, state):
    folder = mine(SSHD, "user.name", "source.geo.country_iso_code")

    assert state(folder) == "live"
    assert state(folder, sudo("ls")).endswith("none is of product:linux, service:sshd")
    assert state(folder, ssh()).endswith("they lack source.geo.country_iso_code")
    assert (
        "lack source.geo.country_iso_code (Mine)" in cli("rules", "check", folder, "a.log").stdout
    )
    assert state(mine(SSHD, "user.name"), ssh()) == "live"


def test_events_vouch_for_a_sites_own_names(cli, state):
    folder = mine({"product": "shop"}, "basket.total")

    assert state(folder, '{"event.dataset": "shop.orders", "basket": {"total": 3}}') == "live"
    assert "Mine" not in cli("rules", "check", folder, "a.log").stdout


def test_a_correlation_needs_the_field_that_it_groups_by(state):
    folder = mine(SSHD, "user.name")
    burst = {"type": "event_count", "rules": ["mine"], "timespan": "1m", "condition": {"gte": 2}}
    for field, expected in ("source.ip", "live"), ("url.domain", "they lack url.domain"):
        rule = {"title": "Twice", "correlation": burst | {"group-by": [field]}}
        Path("rules/twice.yml").write_text(yaml.safe_dump(rule))

        assert state(folder, ssh(), title="Twice").endswith(expected)
