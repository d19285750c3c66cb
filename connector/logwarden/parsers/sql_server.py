"""Logins in the error log of Microsoft SQL Server."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

_ATTEMPT = r"for user '(?P<user>.{0,128}?)'\. .*\[CLIENT: (?P<source>[^\[\]]++)\]$"

# Logon       Login failed for user 'sa'. Reason: Password did not match. [CLIENT: 203.0.113.9]
parse = matching(
    (FAILED_LOGIN, rf"(?:Logon\s++)?Login failed {_ATTEMPT}"),
    (SUCCESSFUL_LOGIN, rf"(?:Logon\s++)?Login succeeded {_ATTEMPT}"),
)

PARSER = Parser(programs={r"^(Logon\s+)?Login (failed|succeeded) for user '": parse})
