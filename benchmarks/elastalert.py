"""ElastAlert2 as a baseline."""

import tempfile
from pathlib import Path

import yaml

from benchmarks.timing import timed


def time_elastalert(program, url, index, start, end, count):
    """One unfiltered frequency rule, over the range in one query. Its idle wait is left out."""
    rule = {"name": index, "type": "frequency", "index": index, "filter": [], "alert": "debug"}
    rule |= {"num_events": 10**9, "timeframe": {"minutes": 10}}
    with tempfile.TemporaryDirectory() as folder:
        config = {
            "es_host": "127.0.0.1",
            "es_port": int(url.rpartition(":")[2]),
            "rules_folder": f"{folder}/rules",
            "writeback_index": "elastalert",
            "run_every": {"minutes": 1},
            "buffer_time": {"days": 365},
            "max_scrolling_count": 0,
        }
        Path(folder, "rules").mkdir()
        Path(folder, "rules/all.yaml").write_text(yaml.safe_dump(rule))
        (path := Path(folder, "config.yaml")).write_text(yaml.safe_dump(config))
        timed([f"{program}-create-index", "--config", path])
        command = [program, "--config", path, "--verbose", "--start", start, "--end", end]
        return timed(command, f": {count} query hits", stop_there=True)
