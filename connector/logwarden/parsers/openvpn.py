"""Logins at an OpenVPN server."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

# A known client's name comes before its address, and 2.7 puts the transport there too.
_PEER = (
    r"(?:us=\d++ )?(?:(?P<user>[^\s/]++)/)?(?:(?:tcp|udp)[\w-]*+:)?(?:\[AF_INET6?\])?"
    r"(?P<source>[\da-f.:\[\]]++) "
)

parse = matching(
    # 203.0.113.9:40100 TLS Auth Error: Auth Username/Password verification failed for peer
    # The plugin's or the script's lines, and AUTH_FAILED, are about the same attempt.
    (FAILED_LOGIN, rf"{_PEER}TLS Auth Error: Auth Username/Password (?:verification failed|was n)"),
    (FAILED_LOGIN, rf"{_PEER}VERIFY ERROR: "),
    # 192.0.2.7:40100 TLS: Username/Password authentication succeeded for username 'ana'
    (
        SUCCESSFUL_LOGIN,
        _PEER.replace("?P<user>", "?:")
        + r"TLS: Username/Password authentication succeeded for username '(?P<user>.*)'",
    ),
)

_OPENING = r"^(us=\d+ )?\S+ (TLS Auth Error|VERIFY ERROR|TLS: Username/Password)"

PARSER = Parser(programs={"openvpn": parse, _OPENING: parse})
