"""Logins at Dropbear, the SSH server of routers and other small devices."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

# On standard error, Dropbear writes a header of its own.
_HEADER = r"^(?:\[\d+\] \w{3} [ \d]\d [\d:]{8} )?"
# An IPv6 address has no brackets before its port.
_PEER = r" from <?(?P<source>\S+):(?P<source_port>\d++)>?$"

parse = matching(
    # Bad password attempt for 'root' from 203.0.113.9:40100
    (FAILED_LOGIN, rf"{_HEADER}(?i:bad) (?:PAM )?password attempt for '(?P<user>.*)'{_PEER}"),
    (FAILED_LOGIN, rf"{_HEADER}(?i:login) attempt for nonexistent user(?:{_PEER}|$)"),
    # Pubkey auth succeeded for 'root' with ssh-ed25519 key SHA256:Kl8k from 192.0.2.7:40100
    (
        SUCCESSFUL_LOGIN,
        rf"{_HEADER}(?:PAM )?\w++ auth succeeded for '(?P<user>[^']*+)'.*{_PEER}",
    ),
)

_OPENING = rf"{_HEADER}(?i:(PAM |bad )*\w+ (attempt|auth succeeded) for ('|nonexistent))"

PARSER = Parser(programs={"dropbear": parse, _OPENING: parse})
