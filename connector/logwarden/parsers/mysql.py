"""Refused logins in the error and general logs of MySQL and MariaDB."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, matching

_OPENING = r"^[\d\s:.TZ+-]*(?:\[[\w-]+\] )*(?:Connect\s+)?Access denied for user '"

# 8 [Warning] Access denied for user 'ana'@'203.0.113.9' (using password: YES)
# With "to database" at its end, the password was right and a privilege is missing.
parse = matching(
    (
        FAILED_LOGIN,
        rf"{_OPENING}(?P<user>.*)'@'(?P<source>[^']*+)'"
        r"(?: \(using password: \w++\)|\. Account is [^']*+)?$",
    )
)

PARSER = Parser(programs=dict.fromkeys(("mysqld", "mariadbd", _OPENING), parse))
