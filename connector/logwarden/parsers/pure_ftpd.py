"""Logins at Pure-FTPd."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

_CLIENT = r"\(\?@(?P<source>[^)\s]++)\)"

# (?@203.0.113.9) [WARNING] Authentication failed for user [ana]
parse = matching(
    (FAILED_LOGIN, rf"{_CLIENT} \[WARNING\] Authentication failed for user \[(?P<user>.*)\]"),
    (SUCCESSFUL_LOGIN, rf"{_CLIENT} \[INFO\] (?P<user>\S++) is now logged in"),
)

PARSER = Parser(programs={"pure-ftpd": parse, r"^\(\?@": parse})
