from pathlib import Path

import pytest
import yaml

from tests.logs import INJECTION, guesses, intrusion, request, sudo

LINES = [*guesses(5), request(INJECTION), sudo("/usr/bin/cat /etc/shadow", 9, "backup")]
GUESSING, SQL, HASHES = "Password guessing", "SQL injection", "Password hashes read"


def exceptions(*entries):
    Path("exceptions.yml").write_text(yaml.safe_dump([{"reason": "known"} | e for e in entries]))
    return "--exceptions", "exceptions.yml"


@pytest.mark.parametrize(
    ("entry", "hidden"),
    [
        ({"rule": "sql injection"}, {SQL}),
        ({"rule": "classifier-sqli", "ip": "192.0.2.1"}, set()),
        ({"ip": "203.0.113.0/24"}, {SQL, GUESSING}),
        ({"ip": "2001:db8::/32"}, set()),
        ({"host": "WEB*", "user": "backup"}, {HASHES}),
        ({"template": "sudo: /usr/bin/cat <*>"}, {HASHES}),
        ({"rule": GUESSING, "expires": "2999-01-01"}, {GUESSING}),
        ({"rule": GUESSING, "expires": "2020-01-01"}, set()),
    ],
)
def test_an_exception_hides_what_it_names_and_no_more(scan, entry, hidden):
    assert set(scan(LINES, *exceptions(entry)).names) == {GUESSING, SQL, HASHES} - hidden


def test_an_exception_can_name_a_rule_that_is_built_from_others(scan):
    lines = [request(INJECTION)] * 100

    assert len(scan(lines).names) == 2
    assert scan(lines, *exceptions({"rule": "Web vulnerability scan"})).names == [SQL]


def test_faults_in_the_file_are_reported_together(cli):
    flags = exceptions(
        {}, {"ip": "10.0.0.300", "expires": "01/02/2030"}, {"rule": "a", "until": "never"}
    )

    output = cli("explain", "a line", *flags, status=2).output

    assert "entry 1: Value error, give a rule" in output
    assert "entry 2.ip" in output
    assert "write the date like" in output
    assert "entry 3.until: unknown setting" in output


def test_a_misspelt_rule_is_pointed_out(scan):
    assert (
        "names the rule 'SQL injektion'" in scan([], *exceptions({"rule": "SQL injektion"})).output
    )


def test_preview_shows_what_would_be_hidden(cli):
    Path("input.log").write_text("\n".join(intrusion()))

    output = cli("exceptions", "preview", "input.log", *exceptions({"ip": "198.51.100.77"})).output

    assert "6 to 0  Password guessing from 198.51.100.77" in output
    assert "1 of 5 alerts would be hidden" in output


def test_hits_are_counted_once_however_often_they_are_read(rig, cli, scan):
    flags = exceptions({"ip": "203.0.113.9"})
    rig.ingest(LINES)
    for _ in range(2):
        cli("backfill", "--from", "2026-03-02", *flags)

    assert cli("exceptions", "list", *flags).output.splitlines()[1].split()[0] == "6"
    assert scan(LINES, *flags).summary["excepted"] == 6
    assert "3 alerts." in cli("rules", "test", "--from", "2026-03-02").output
