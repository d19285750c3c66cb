"""Logins at vsftpd."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

_USER = r"(?:\[pid \d++\] )?\[(?P<user>.*)\]"
_CLIENT = r'LOGIN: Client "(?P<source>[^"]++)"'

# [pid 2738] [ana] FAIL LOGIN: Client "::ffff:203.0.113.9"
# An anonymous user's password follows the address, so that user's name cannot be greedy.
parse = matching(
    (FAILED_LOGIN, rf"{_USER} FAIL {_CLIENT}$"),
    (SUCCESSFUL_LOGIN, rf"{_USER.replace('.*', r'[^\]]*+')} OK {_CLIENT}(?:$|, anon password )"),
)

PARSER = Parser(programs={"vsftpd": parse, r"^\[.*\] (FAIL|OK) LOGIN: Client ": parse})
