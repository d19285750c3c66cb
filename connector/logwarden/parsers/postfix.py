"""SASL logins at Postfix."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

_CLIENT = r"[\w.-]*+\[(?P<source>[^\]\s]++)\](?::(?P<source_port>\d++))?"

parse = matching(
    # warning: unknown[203.0.113.9]: SASL LOGIN authentication failed: UGFzc3dvcmQ6,
    #     sasl_username=ana
    (
        FAILED_LOGIN,
        rf"warning: {_CLIENT}: SASL [\w-]++ authentication failed(?!: Connection lost)"
        r"(?:.*?, sasl_username=(?:\(unavailable\)|(?P<user>.*)))?",
    ),
    # 4F2A81C0: client=unknown[192.0.2.7], sasl_method=PLAIN, sasl_username=ana
    (
        SUCCESSFUL_LOGIN,
        rf"\w++: client={_CLIENT}, sasl_method=[\w-]++, sasl_username=(?P<user>[^,]++)",
    ),
)

PARSER = Parser(programs={"postfix": parse, r"^(warning: \S+ SASL|\w+: client=\S+ sasl_)": parse})
