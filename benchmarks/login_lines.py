"""How well a real model reads login lines: python -m benchmarks.login_lines LOGS_DIR

LOGS_DIR is `fail2ban/tests/files/logs` of Fail2Ban, whose authors marked each line. It uses your
Ollama and your settings, with a state folder of its own.
"""

import json
import os
from itertools import pairwise
from pathlib import Path

import click

from benchmarks.verdicts import scanned
from logwarden.core.addresses import as_ip

# Programs that have no parser here, and whose filter is about logins.
PROGRAMS = [
    *("asterisk", "bitwarden", "centreon", "courier-auth", "cyrus-imap", "directadmin"),
    *("domino-smtp", "ejabberd-auth", "gitlab", "grafana", "groupoffice", "guacamole", "horde"),
    *("lighttpd-auth", "monit", "murmur", "roundcube-auth", "sogo-auth", "squirrelmail"),
    "webmin-auth",
]
MOST = 3
"""Of each program's failures, and of its other lines."""


def marked_lines(path):
    lines = path.read_text(errors="replace").splitlines()
    for mark, line in pairwise(lines):
        if mark.startswith("# failJSON:") and not line.startswith("#"):
            about = json.loads(mark.partition(":")[2])
            yield line, as_ip(about.get("host", "")) if about.get("match") else False


@click.command()
@click.argument("logs", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(logs):
    os.environ["LOGWARDEN_OLLAMA__BUDGET_SECONDS"] = "86400"
    rows = []
    for program in PROGRAMS:
        marked = list(marked_lines(logs / program))
        rows += [(program, line, ip) for line, ip in marked if ip][:MOST]
        rows += [(program, line, ip) for line, ip in marked if ip is False][:MOST]
    events = [{"message": line} for _, line, _ in rows]
    for options in (["--no-llm"], [], []):  # only a later scan's verdicts hold the readings
        _, _, verdicts = scanned(events, *options)
        results = {"right": [], "wrong address": [], "missed": [], "false": [], "left": []}
        for (program, _, ip), verdict in zip(rows, verdicts, strict=True):
            fields = verdict["fields"]
            if fields.get("logwarden.login") != "failure":
                result = "missed" if ip else "left"
            else:
                is_right = fields.get("source.ip") == ip
                result = "false" if not ip else "right" if is_right else "wrong address"
            results[result].append(program)
        print(*options, {name: len(programs) for name, programs in results.items()}, flush=True)
        print(f"  Programs with a failure read rightly: {len(set(results['right']))} of 20")


if __name__ == "__main__":
    main()
