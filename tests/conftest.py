import json
import os
import socket
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from logwarden.cli import main
from logwarden.store.database import Database
from tests import chat_models, services
from tests.proxy import LocalServer, Proxy, Receiver
from tests.rig import Rig
from tests.scripted_ollama import ScriptedOllama

ACCESS = ("API_KEY", "USERNAME", "PASSWORD", "CA_FILE")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def closed_url():
    """A port that this process holds and does not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, closed_url):
    """No test reads the developer's settings or rules, or reaches a service unasked."""
    for name in list(os.environ):
        if name.startswith("LOGWARDEN_") and not name.startswith("LOGWARDEN_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("LOGWARDEN_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setenv("LOGWARDEN_ELASTICSEARCH__URL", closed_url)
    monkeypatch.setenv("LOGWARDEN_OLLAMA__URL", closed_url)
    monkeypatch.setenv("LOGWARDEN_DAEMON__HTTP_PORT", "0")
    monkeypatch.chdir(tmp_path)


def _service(variable, start):
    if url := os.environ.get(variable):
        yield url
    elif services.can_start_services():
        with start() as server:
            yield server.url
    else:
        services.lacking(f"Install micromamba, or set {variable}.")


@pytest.fixture(scope="session")
def cluster_url():
    yield from _service("LOGWARDEN_TEST_CLUSTER_URL", services.opensearch)


@pytest.fixture(scope="session")
def ollama_url():
    yield from _service("LOGWARDEN_TEST_OLLAMA_URL", services.ollama)


@pytest.fixture
def real_ollama(ollama_url, monkeypatch):
    chat_models.install(ollama_url, chat_models.TINY)
    monkeypatch.setenv("LOGWARDEN_OLLAMA__URL", ollama_url)
    monkeypatch.setenv("LOGWARDEN_OLLAMA__MODEL", chat_models.TINY)
    return chat_models.TINY


@pytest.fixture
def capable_model(ollama_url, monkeypatch):
    if not (model := os.environ.get("LOGWARDEN_TEST_OLLAMA_MODEL")):
        services.needing_torch()  # to convert it
        chat_models.install(ollama_url, model := chat_models.CAPABLE)
    monkeypatch.setenv("LOGWARDEN_OLLAMA__URL", ollama_url)
    monkeypatch.setenv("LOGWARDEN_OLLAMA__MODEL", model)
    return model


@pytest.fixture
def rig(cluster_url, monkeypatch):
    monkeypatch.setenv("LOGWARDEN_ELASTICSEARCH__URL", cluster_url)
    monkeypatch.setenv("LOGWARDEN_DAEMON__POLL_SECONDS", "0.3")
    for name in ACCESS:
        if value := os.environ.get(f"LOGWARDEN_TEST_CLUSTER_{name}"):
            monkeypatch.setenv(f"LOGWARDEN_ELASTICSEARCH__{name}", value)
    name = f"lwtest{uuid.uuid4().hex[:10]}"
    monkeypatch.setenv("LOGWARDEN_INDEX_PREFIX", name)
    monkeypatch.setenv("LOGWARDEN_INDEX", f"{name}-logs*")
    with Rig(name) as rig:
        yield rig


@pytest.fixture
def database():
    with Database() as database:
        yield database


@pytest.fixture
def cli():
    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@dataclass
class Scanned:
    folder: Path
    output: str

    def read(self, name):
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines()]

    @property
    def alerts(self):
        return sorted(self.read("alerts.ndjson"), key=lambda a: (a["@timestamp"], a["message"]))

    @property
    def names(self):
        return [alert["rule"]["name"] for alert in self.alerts]

    @property
    def incidents(self):
        return sorted(self.read("incidents.ndjson"), key=lambda i: -i["event"]["risk_score"])

    @property
    def verdicts(self):
        return self.read("verdicts.ndjson")

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_bytes())


@pytest.fixture
def scan(cli, tmp_path):
    """Scans bytes, or a list of lines and documents."""

    def run(content, *arguments, status=0):
        if not isinstance(content, bytes):
            lines = (each if isinstance(each, str) else json.dumps(each) for each in content)
            content = "".join(f"{line}\n" for line in lines).encode()
        (tmp_path / "input.log").write_bytes(content)
        out = tmp_path / f"out-{uuid.uuid4().hex}"
        result = cli("scan", "input.log", *arguments, "--out", out, "--verdicts", status=status)
        return Scanned(out, result.output)

    return run


@pytest.fixture
def llm(monkeypatch):
    with ScriptedOllama().running() as server:
        monkeypatch.setenv("LOGWARDEN_OLLAMA__URL", server.url)
        yield server


@pytest.fixture
def upstream(cluster_url):
    if any(os.environ.get(f"LOGWARDEN_TEST_CLUSTER_{name}") for name in ACCESS):
        pytest.skip("The test proxy needs a cluster without security.")
    return cluster_url


@pytest.fixture
def proxy(rig, upstream, monkeypatch):
    """Stands between logwarden and the cluster. The rig still goes direct."""
    with Proxy(upstream).running() as proxy:
        monkeypatch.setenv("LOGWARDEN_ELASTICSEARCH__URL", proxy.url)
        yield proxy


@pytest.fixture
def http():
    with LocalServer(Receiver).running() as server:
        server.status, server.received = 200, []
        server.on_receipt = lambda: None
        server.messages = lambda: [json.loads(body) for _, body in server.received]
        server.apprise_url = server.url.replace("http:", "json:")
        yield server


@pytest.fixture
def channels(monkeypatch):
    return lambda *each: monkeypatch.setenv("LOGWARDEN_NOTIFICATIONS", json.dumps(each))
