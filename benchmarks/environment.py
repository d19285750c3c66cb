"""What the benchmarks that need a cluster share."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests import services
from tests.rig import Rig


@contextmanager
def real_cluster():
    """A fresh OpenSearch, a rig on it and a scratch folder. Commands inherit the settings."""
    with services.opensearch() as server, tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "LOGWARDEN_ELASTICSEARCH__URL": server.url,
            "LOGWARDEN_STATE_DIR": f"{folder}/state",
            "LOGWARDEN_INDEX": "benchmark-logs*",
            "LOGWARDEN_INDEX_PREFIX": "benchmark",
            "LOGWARDEN_OLLAMA__ENABLED": "false",
            "LOGWARDEN_DAEMON__HTTP_PORT": "0",
        }
        with Rig("benchmark") as rig:
            yield server, rig, Path(folder)
