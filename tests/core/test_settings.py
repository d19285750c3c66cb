from pathlib import Path

import pytest

from logwarden.core.settings import Settings, load_settings


def test_all_faults_are_reported_together_without_their_values(cli, tmp_path):
    (tmp_path / "c.yml").write_text(
        "index_prefix: Upper\nolama: {}\ntimezone: Mars/Base\n"
        "elasticsearch: {pasword: hunter2}\ndaemon: {poll_seconds: -1}\n"
    )

    output = cli("setup", "--config", "c.yml", status=2).output

    assert "olama: unknown setting" in output
    assert "elasticsearch.pasword: unknown setting" in output
    assert all(name in output for name in ("index_prefix", "timezone", "daemon.poll_seconds"))
    assert "hunter2" not in output


def test_the_environment_overrides_the_file_key_by_key(tmp_path, monkeypatch):
    (tmp_path / "c.yml").write_text("ollama: {model: a, timeout_seconds: 7}")
    monkeypatch.setenv("LOGWARDEN_OLLAMA__MODEL", "b")

    ollama = load_settings(tmp_path / "c.yml").ollama

    assert (ollama.model, ollama.timeout_seconds) == ("b", 7)


@pytest.mark.parametrize(("text", "fault"), [("a: [1\n", "not valid YAML"), ("- a", "name: value")])
def test_a_malformed_file_is_named(cli, tmp_path, text, fault):
    (tmp_path / "c.yml").write_text(text)

    assert fault in cli("--config", "c.yml", "setup", status=2).output


def test_the_example_file_shows_the_defaults(monkeypatch):
    monkeypatch.undo()
    example = load_settings(Path(__file__).parents[2] / "deploy/logwarden.yml")

    assert example == Settings()


@pytest.mark.parametrize(
    ("start", "end", "fault"),
    [
        ("2026-03-02", "2026-03-01", "must be earlier than --to"),
        ("now", "now-7d", "must be earlier than --to"),
        ("03/02/2026", "now", "Cannot read the time '03/02/2026'"),
    ],
)
def test_a_wrong_date_range_is_a_usage_error(cli, start, end, fault):
    assert fault in cli("backfill", "--from", start, "--to", end, status=2).output


def test_an_unreachable_cluster_is_named(cli, closed_url):
    output = cli("backfill", "--from", "now-1d", status=1).output

    assert f"Cannot reach the cluster at {closed_url}: Connection refused" in output
