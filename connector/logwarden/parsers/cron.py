"""cron's record of a job."""

import re

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# (root) CMD (cd / && run-parts --report /etc/cron.hourly)
_JOB = re.compile(r"\((\S+)\) CMD \( *+(.*)\)")


def parse(message: str) -> Fields | None:
    found = _JOB.match(message)
    if not found:
        return None
    return {"event.category": "process", "user.name": found[1], "process.command_line": found[2]}


PARSER = Parser(
    programs={"cron": parse, "crond": parse},
    log_sources=lambda origin: ["service:cron"] * (origin.program.lower() == "crond"),
)
