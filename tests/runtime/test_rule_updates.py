"""Community rules are installed whole or not at all, and can be taken back."""

import hashlib
import io
import tarfile
import zipfile
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from logwarden.detect.sigma.community import data_folder
from logwarden.runtime import rule_updates
from tests.logs import syslog
from tests.proxy import LocalServer
from tests.rig import logged

DOOR = [syslog("doord", "door forced")]


def rule(title):
    return f"""
        title: {title}
        author: Ada Example
        logsource: {{service: doord}}
        detection: {{keywords: [forced], condition: keywords}}
    """


def zipped(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return name


def release(title):
    return zipped(f"{title}.zip", {"rules/door.yml": rule(title)})


@pytest.fixture
def served():
    """The address of the test's folder."""
    with LocalServer(SimpleHTTPRequestHandler).running() as server:
        yield server.url


def test_installed_rules_load_by_default_and_credit_their_authors(cli, scan, served):
    assert scan(DOOR).names == []

    output = cli("rules", "update", f"{served}/{release('First')}?token=secret").stdout

    scanned = scan(DOOR)
    assert "Installed 1 rule" in output
    assert "secret" not in output + (data_folder() / "releases.json").read_text()
    assert [it["rule"]["author"] for it in scanned.alerts] == [["Ada Example"]]
    assert "Rule by Ada Example" in (scanned.folder / "report.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "path"),
    [
        ([], "latest/download/sigma_core.zip"),
        (["r2026-01-01", "--package", "core+"], "download/r2026-01-01/sigma_core+.zip"),
    ],
)
def test_a_release_is_found_by_its_tag(cli, scan, served, monkeypatch, arguments, path):
    monkeypatch.setattr(rule_updates, "RELEASES", served)
    Path(path).parent.mkdir(parents=True)
    Path(release("First")).rename(path)

    cli("rules", "update", *arguments)

    assert scan(DOOR).names == ["First"]


def test_each_rollback_undoes_one_update(cli, scan):
    for title in "First", "Second":
        cli("rules", "update", release(title))
    assert "Already installed" in cli("rules", "update", "Second.zip").output

    for expected in ["Second"], ["First"]:
        assert scan(DOOR).names == expected
        cli("rules", "rollback")

    assert scan(DOOR).names == []
    assert "No community rules" in cli("rules", "rollback", status=2).output
    assert not list(data_folder().rglob("*.yml"))


def test_a_rule_that_cannot_run_is_named_once_and_left_out(cli, scan):
    files = {"a.yml": rule("First"), "b.yml": rule("Second"), "broken.yml": "title: ["}

    assert "Left out: broken.yml" in cli("rules", "update", zipped("a.zip", files)).output
    assert "broken" not in scan(DOOR).output


def test_a_repositorys_retired_rules_are_not_loaded(cli, scan):
    files = {"sigma/rules/windows/a.yml": rule("First"), "sigma/deprecated/b.yml": rule("Retired")}

    cli("rules", "update", zipped("a.zip", files))

    assert scan(DOOR).names == ["First"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../../escaped.yml": rule("Second")}, "leads outside"),
        ({"README.md": "nothing"}, "holds no Sigma rule"),
        ({"a.yml": "title: [", "b.yml": "- 1", "c.yml": rule("Second")}, "cannot run"),
        ({"a.yml": "#" * (rule_updates.MAX_FILE + 1)}, "far larger"),
    ],
)
def test_a_bad_archive_leaves_the_installed_rules(cli, scan, tmp_path, files, cause):
    cli("rules", "update", release("First"))

    assert cause in cli("rules", "update", zipped("bad.zip", files), status=1).output
    assert scan(DOOR).names == ["First"]
    assert [path.name for path in tmp_path.rglob("*.yml")] == ["door.yml"]


def test_a_failed_download_names_its_cause(cli, served, closed_url, monkeypatch):
    Path("page.zip").write_text("<html>Please sign in</html>")
    Path("cut.zip").write_bytes(Path(release("First")).read_bytes()[:-30])

    def error(*arguments):
        return cli("rules", "update", *arguments, status=1).output

    assert "status 404" in error(f"{served}/absent.zip")
    assert "Cannot fetch" in error(f"{closed_url}/First.zip")
    assert all("not a whole zip" in error(f"{served}/{it}.zip") for it in ("page", "cut"))
    assert "not the one given" in error(f"{served}/First.zip", "--sha256", "0" * 64)
    monkeypatch.setattr(rule_updates, "MAX_ARCHIVE", 100)
    assert "far larger" in error(f"{served}/First.zip")


def test_plain_http_from_another_machine_needs_a_digest(cli, served, monkeypatch):
    monkeypatch.setattr(rule_updates, "_LOOPBACK", ())
    url = f"{served}/{release('First')}"

    assert "Use https" in cli("rules", "update", url, status=2).output
    cli(
        "rules",
        "update",
        url,
        "--sha256",
        hashlib.sha256(Path("First.zip").read_bytes()).hexdigest(),
    )


def test_a_link_in_an_archive_is_not_followed(cli, scan, tmp_path):
    (tmp_path / "outside.yml").write_text(rule("Outside"))
    link, file = tarfile.TarInfo("link.yml"), tarfile.TarInfo("door.yml")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside.yml")
    file.size = len(content := rule("First").encode())
    with tarfile.open("a.tar.gz", "w:gz") as archive:
        archive.addfile(link)
        archive.addfile(file, io.BytesIO(content))

    cli("rules", "update", "a.tar.gz")

    assert scan(DOOR).names == ["First"]


def test_a_running_daemon_takes_up_an_update(rig, cli):
    rig.ingest_now([syslog("doord", "door opened")])
    daemon = rig.start_daemon("--no-llm")
    logged(daemon, "Following")

    cli("rules", "update", release("First"))
    logged(daemon, "Reloaded")
    rig.ingest_now(DOOR)

    assert [alert["rule"]["name"] for alert in rig.wait_for_alerts(1)] == ["First"]
