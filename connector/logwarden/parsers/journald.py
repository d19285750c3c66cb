"""The output of `journalctl -o json`."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["__REALTIME_TIMESTAMP"],
    "message": ["MESSAGE"],
    "host.name": ["_HOSTNAME"],
    "process.name": ["SYSLOG_IDENTIFIER", "_COMM"],
    "process.pid": ["_PID"],
}


def translate(fields: Fields) -> Fields:
    found = renamed(fields, _NAMES) | {"host.os.type": "linux"}
    message = found.get("message")
    # journald writes a message with a control character in it as an array of bytes.
    if isinstance(message, list) and all(type(byte) is int for byte in message):
        found["message"] = bytes(byte & 0xFF for byte in message).decode(errors="replace")
    return found


PARSER = Parser(documents={"__REALTIME_TIMESTAMP": translate})
