"""Real OpenSearch and Ollama on loopback, installed with micromamba on first use."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import httpx
import pytest

OPENSEARCH_VERSION = os.environ.get("LOGWARDEN_TEST_OPENSEARCH_VERSION", "3.5.0")

# OpenSearch refuses to run as root, so root's copy must lie where `nobody` can read it.
_IS_ROOT = os.geteuid() == 0
_CACHE = (Path("/var/cache") if _IS_ROOT else Path.home() / ".cache") / "logwarden-tests"
_NOBODY = 65534


def can_start_services():
    return shutil.which("micromamba") is not None


def lacking(advice):
    if os.environ.get("LOGWARDEN_TEST_REQUIRE_SERVICES"):
        pytest.fail(advice)
    pytest.skip(advice, allow_module_level=True)


def needing_torch():
    """Also for the top of a module."""
    if not find_spec("torch"):
        lacking("PyTorch is not installed, so its tests did not run. `make neural` installs it.")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} s")
        time.sleep(0.1)
    return result


def _install(name, *packages):
    prefix = _CACHE / name
    if not (prefix / "installed").exists():
        command = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", *packages]
        subprocess.run(command, check=True)
        (prefix / "installed").touch()
    return prefix


class Server:
    def __init__(self, command, url, health, log, **options):
        self.url = url
        self._command, self._health, self._log, self._options = command, health, log, options

    def start(self):
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log, **self._options)
        wait_for(self._is_up, seconds=180)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def _is_up(self):
        assert self._process.poll() is None, self._log.read_text()[-3000:]
        try:
            return httpx.get(self.url + self._health, trust_env=False).is_success
        except httpx.TransportError:
            return False

    @contextmanager
    def running(self):
        try:
            self.start()
            yield self
        finally:
            self.stop()


@contextmanager
def opensearch():
    java = ["openjdk=21"] if OPENSEARCH_VERSION.startswith("2.") else []
    prefix = _install(f"opensearch-{OPENSEARCH_VERSION}", f"opensearch={OPENSEARCH_VERSION}", *java)
    home, port = prefix / "libexec/opensearch", free_port()
    (home / "plugins").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="opensearch-") as folder:
        work = Path(folder)
        config = shutil.copytree(home / "config", work / "config")
        options = (config / "jvm.options").read_text()
        (config / "jvm.options").write_text(options.replace("logs/", f"{work}/"))
        (config / "opensearch.yml").write_text(
            f"discovery.type: single-node\nnetwork.host: 127.0.0.1\nhttp.port: {port}\n"
            f"transport.port: {free_port()}\npath.data: {work}/data\npath.logs: {work}/logs\n"
            "cluster.routing.allocation.disk.threshold_enabled: false\n"
        )
        account = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if _IS_ROOT else {}
        if _IS_ROOT:
            for path in (work, *work.rglob("*")):
                os.chown(path, _NOBODY, _NOBODY)
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(config),
            "OPENSEARCH_TMPDIR": folder,
        }
        server = Server(
            [home / "bin/opensearch"],
            f"http://127.0.0.1:{port}",
            "/_cluster/health?wait_for_status=yellow&timeout=1s",
            work / "server.log",
            env=environment,
            cwd=work,
            **account,
        )
        with server.running():
            yield server


@contextmanager
def ollama():
    """Its models are kept from one run to the next."""
    program = _install("ollama", "ollama=*=cpu*") / "bin/ollama"
    address = f"127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory(prefix="ollama-") as folder:
        environment = {
            "PATH": os.defpath,
            "HOME": folder,
            "OLLAMA_HOST": address,
            "OLLAMA_MODELS": str(_CACHE / "ollama-models"),
            "OLLAMA_NO_CLOUD": "1",
        }
        log = Path(folder, "server.log")
        server = Server([program, "serve"], f"http://{address}", "/api/tags", log, env=environment)
        with server.running():
            yield server
