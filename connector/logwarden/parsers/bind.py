"""BIND's query log."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import DNS_QUERY, matching

_OPENING = r"^(?:queries: )?(?:info: )?client (?:@0x\w+ )?[\da-f.:]+#"

# client @0x7f3a 10.0.0.5#40100 (a.example): query: a.example IN A +E(0) (10.0.0.1)
parse = matching(
    (
        DNS_QUERY,
        r"(?:queries: )?(?:info: )?client (?:@0x\w++ )?(?P<source>[^\s#]++)#(?P<source_port>\d++)"
        r"(?: \(\S*\))?: (?:view [^\s:]++: )?query: (?P<name>\S++) \w++ (?P<type>\w++)",
    )
)

PARSER = Parser(programs={"named": parse, _OPENING: parse})
