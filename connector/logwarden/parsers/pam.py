"""PAM's messages, which any program that authenticates may log."""

import re

from logwarden.core.addresses import source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# pam_unix(su:auth): authentication failure; logname=ana uid=1000 tty=pts/0 rhost=  user=root
# An FTP client chooses ruser, which comes before the address. sshd sets none.
_FAILURE = re.compile(
    r"pam_\w++\((sshd)?[\w-]*+:auth\): authentication failure;(?(1).*?|.*)"
    r" rhost=(?P<address>\S*+)(?: ++user=(?P<user>\S++))?"
)
# pam_unix(cron:session): session opened for user root(uid=0) by (uid=0)
_SESSION = re.compile(r"pam_\w++\([\w-]++:session\): session (opened|closed) for user ([^\s(]++)")
# pam_succeed_if(sshd:auth): requirement "uid >= 1000" not met by user "root"
_OTHER = re.compile(r'pam_\w++\([\w:-]++\): .*? (?:by user "|changed for |for user )([^\s"(]++)')


def parse(message: str) -> Fields | None:
    if not message.startswith("pam_"):
        return None
    if found := _SESSION.match(message):
        return {"event.action": f"session_{found[1]}", "user.name": found[2]}
    if found := _FAILURE.match(message):
        return {
            "event.category": "authentication",
            "event.action": "pam_login",
            "event.outcome": "failure",
            **(source_fields(found["address"]) if found["address"] else {}),
            **({"user.name": found["user"]} if found["user"] else {}),
        }
    found = _OTHER.match(message)
    return {"user.name": found[1]} if found else None


PARSER = Parser(programs={"*": parse})
