"""Logins at Dovecot.

A wrong password also leaves a line from the auth process. Only the login process's line counts,
which is written once for each connection and gives the number of attempts.
"""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

_PROCESS = r"(?:[\w-]+-login: )?(?:Info: )?"
_CLIENT = r"(?:user=<(?P<user>.*)>, )?(?:method=[\w-]++, )?rip=(?P<source>[^\s,]++)"

parse = matching(
    # imap-login: Login: user=<ana>, method=PLAIN, rip=192.0.2.7, lip=10.0.0.5, TLS
    (SUCCESSFUL_LOGIN, rf"{_PROCESS}(?:Login|Logged in): {_CLIENT}"),
    # imap-login: Disconnected (auth failed, 3 attempts in 9 secs): user=<ana>, rip=203.0.113.9
    (
        FAILED_LOGIN,
        rf"{_PROCESS}[^<]{{0,300}}?\(auth failed, (?P<times>[1-9]\d{{0,2}}) attempts"
        rf"[\w ]{{0,40}}+\)(?: \(\w++\))?: {_CLIENT}",
    ),
)

_OPENING = r"^([\w-]+-login: |(Info: )?(Login|Logged in|Disconnected|Aborted login)\b.* rip=)"

PARSER = Parser(programs={"dovecot": parse, _OPENING: parse})
