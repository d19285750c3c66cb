"""The queries that dnsmasq and Pi-hole log."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import DNS_QUERY, matching

# With log-queries=extra, a serial number and the client come first.
_OPENING = r"^(?:(?:UDP |TCP )?\d+ \S+ )?query\["

# query[A] a.example from 10.0.0.5
parse = matching((DNS_QUERY, rf"{_OPENING}(?P<type>[^\]]++)\] (?P<name>.*) from (?P<source>\S++)$"))

PARSER = Parser(programs={"dnsmasq": parse, _OPENING: parse})
