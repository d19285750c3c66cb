"""Logins at ProFTPD."""

from logwarden.core.protocols import Parser
from logwarden.parsers.activities import FAILED_LOGIN, SUCCESSFUL_LOGIN, matching

_CLIENT = r"(?:\S++ ){0,3}?\([^\s\[]*+\[(?P<source>[^\]\s]++)\]\)(?: -|:) "

# ftp1 (unknown[203.0.113.9]) - USER ana (Login failed): Incorrect password
parse = matching(
    (FAILED_LOGIN, rf"{_CLIENT}USER (?P<user>.*)(?: \(Login failed\)|: no such user found)"),
    (SUCCESSFUL_LOGIN, rf"{_CLIENT}USER (?P<user>\S+): Login successful"),
)

PARSER = Parser(programs={"proftpd": parse, r"^(\S+ ){1,3}\(\S+\]\)( -|:) USER ": parse})
