"""sudo's record of a command."""

import re

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# ana : user NOT in sudoers ; TTY=pts/0 ; PWD=/home/ana ; USER=root ; COMMAND=/bin/ls
_HEAD = re.compile(r" *+(\S++) : (?:([^=;]+) ; )?")


def parse(message: str) -> Fields | None:
    details, separator, command = message.partition(" ; COMMAND=")
    head = _HEAD.match(details)
    if not (separator and head):
        return None
    values = dict(part.partition("=")[::2] for part in details[head.end() :].split(" ; "))
    fields: Fields = {
        "event.category": "process",
        "event.action": "sudo",
        "event.outcome": "failure" if head[2] else "success",
        "user.name": head[1],
        "user.effective.name": values.get("USER"),
        "process.command_line": command,
        "process.executable": command.partition(" ")[0],
        "process.working_directory": values.get("PWD"),
        "system.auth.sudo.error": head[2],
    }
    return {name: value for name, value in fields.items() if value}


PARSER = Parser(programs={"sudo": parse})
