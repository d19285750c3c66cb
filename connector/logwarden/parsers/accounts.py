"""Changes to Linux accounts, as useradd, usermod and gpasswd log them."""

import re

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# new user: name=backup2, UID=0, GID=0, home=/home/backup2, shell=/bin/bash
_CREATED = re.compile(r"new user: name=([^,]++), UID=(\d++)")
# add 'ana' to group 'sudo'    or    user ana added by root to group sudo
_JOINED = re.compile(r"(?:add '|user )([^'\s]++)(?:'| added by \S++) to group '?([^'\s]++)")


def parse(message: str) -> Fields | None:
    if found := _CREATED.match(message):
        return _change("user_created", found[1]) | {"user.id": found[2]}
    if found := _JOINED.match(message):
        return _change("group_joined", found[1]) | {"group.name": found[2]}
    return None


def _change(action: str, user: str) -> Fields:
    return {"event.category": "iam", "event.action": action, "user.name": user}


PARSER = Parser(programs=dict.fromkeys(("useradd", "usermod", "gpasswd"), parse))
