"""The queries and replies that Unbound logs."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import DNS_QUERY, matching

_HEADER = r"^(?:(?:unbound)?\[\d+:\w+\] )?(?:info|query|reply): "

# [2738:0] info: 10.0.0.5 a.example. A IN NXDOMAIN 0.012 0 105
parse = matching(
    (
        DNS_QUERY,
        rf"{_HEADER}(?P<source>[\da-f.:]++)(?:@\d++)? (?P<name>\S++) (?P<type>\w++) IN\b"
        r"(?: (?P<response_code>[A-Z]++))?",
    )
)

PARSER = Parser(programs={"unbound": parse, rf"{_HEADER}\S+ \S+\. \w+ IN\b": parse})
