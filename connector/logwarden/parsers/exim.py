"""SMTP logins at Exim."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, matching

# login authenticator failed for (User) [203.0.113.9]:40100: 535 Incorrect authentication data
#     (set_id=ana)
parse = matching(
    (
        FAILED_LOGIN,
        r"(?:[\d :-]{20})?(?:\[\d++\] )?\w++ authenticator failed for "
        r"(?:H=)?(?:[\w.-]++ )?(?:\(\S*\) )?\[(?P<source>[^\]\s]++)\](?::(?P<source_port>\d++))?"
        r"(?: I=\S+)?: 535 [^(]*+(?:\(set_id=(?P<user>.*)\))?",
    )
)

PARSER = Parser(programs={"exim": parse, r"^(\[\d+\] )?\w+ authenticator failed for ": parse})
