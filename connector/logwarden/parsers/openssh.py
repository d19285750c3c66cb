"""OpenSSH's messages, under the field names that Filebeat gives them."""

import re

from logwarden.core.addresses import source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# The client chooses the user name, and may put "from 10.0.0.1 port 22" in it. So the name is
# greedy, and the address is the last one on the line.
_PEER = r"(?P<address>\S++)(?: port (?P<port>\d{1,5}))?"
_FROM = rf"(?:(?:invalid|illegal) user )?(?P<user>.*) from {_PEER}"

_MESSAGES = {
    event: re.compile(pattern)
    for event, pattern in {
        # Accepted publickey for ana from 192.0.2.7 port 49548 ssh2: RSA SHA256:Kl8k
        "Accepted": rf"Accepted (?P<method>\S++) for (?P<user>\S++) from {_PEER}",
        # Failed password for invalid user pi from 203.0.113.9 port 43885 ssh2
        "Failed": rf"Failed (?P<method>\S++) for {_FROM}",
        # error: PAM: Authentication failure for root from 203.0.113.9
        "Rejected": rf"error: PAM: [\w ]{{1,80}}? for {_FROM}",
        # Invalid user admin from 203.0.113.9 port 43885
        "Invalid": rf"(?:Invalid|Illegal) user {_FROM}",
        # User ana from 203.0.113.9 not allowed because not listed in AllowUsers
        "Barred": rf"User (?P<user>.*) from {_PEER} not allowed because ",
        # error: maximum authentication attempts exceeded for root from 203.0.113.9 port 52366 ssh2
        "Exceeded": rf"error: maximum authentication attempts exceeded for {_FROM}",
        # Connection closed by authenticating user root 203.0.113.9 port 52366 [preauth]
        "Abandoned": r"(?:Connection (?:closed|reset) by|Disconnected from) authenticating user "
        rf"(?P<user>.*) (?=\S++ port \d++ \[preauth\]$){_PEER}",
    }.items()
}
# Received disconnect from 192.0.2.7 port 56361:11: disconnected by user
_OTHER = re.compile(
    r"(?:Connection (?:from|closed by|reset by)|Disconnected from|Received disconnect from"
    r"|Did not receive identification string from) "
    r"(?:(?:invalid )?user .* (?=\S++ port \d))?"
    r"(?P<address>[0-9a-f.:]*[0-9a-f])(?:%\w++)?(?: port (?P<port>\d{1,5})|:|\s|$)"
)
_PROGRAMS = ("sshd", "sshd-session", "sshd-auth")
_OPENING = (
    r"^((Accepted|Failed) \S+ for .* from \S+ port \d"
    r"|(Invalid|Illegal) user .* from \S+( port \d+)?$"
    r"|error: (PAM: |maximum authentication )|User \S+ from \S+ not allowed because "
    r"|(Connection \w+ by|Disconnected from) authenticating user )"
)


def parse(message: str) -> Fields | None:
    if message.startswith(("Failed publickey", "Failed hostbased")):
        # The client's certificate is quoted after this. sshd ends a user's name at any colon.
        message = message.partition(" ssh2: ")[0]
    for event, pattern in _MESSAGES.items():
        if found := pattern.match(message):
            # sshd treats an account that it bars as one that does not exist.
            return _login("Invalid" if event == "Barred" else event, found.groupdict())
    found = _OTHER.match(message)
    return source_fields(found["address"], found["port"]) if found else None


def _login(event: str, parts: dict[str, str]) -> Fields:
    fields = source_fields(parts["address"], parts["port"]) | {
        "event.category": "authentication",
        "event.action": "ssh_login",
        "event.outcome": "success" if event == "Accepted" else "failure",
        "system.auth.ssh.event": event,
        "user.name": parts["user"].strip(),
    }
    if "method" in parts:
        fields["system.auth.ssh.method"] = parts["method"]
    return fields


PARSER = Parser(
    programs=dict.fromkeys((*_PROGRAMS, _OPENING), parse),
    log_sources=lambda origin: ["service:sshd"] * origin.program.lower().endswith(_PROGRAMS),
)
