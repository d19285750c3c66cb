"""Wazuh 4 alerts."""

from xml.sax.saxutils import unescape

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import renamed

_NAMES = {
    "@timestamp": ["timestamp"],
    "event.original": ["full_log"],
    "message": ["full_log", "rule.description"],
    "rule.name": ["rule.description"],
    "host.name": ["agent.name"],
    "source.ip": ["data.srcip", "data.src_ip"],
    "user.name": ["data.dstuser", "data.srcuser"],
    "winlog.channel": ["data.win.system.channel"],
    "winlog.event_id": ["data.win.system.eventID"],
    "winlog.provider_name": ["data.win.system.providerName"],
}
_EVENT_DATA = "data.win.eventdata."
_QUOTES = {"&quot;": '"', "&apos;": "'"}


def translate(fields: Fields) -> Fields:
    found = renamed(fields, _NAMES) | {"event.dataset": "wazuh.alerts", "event.kind": "alert"}
    for name, value in fields.items():
        if name.startswith(_EVENT_DATA):
            # Wazuh lowers each name's first letter, doubles backslashes and keeps XML's entities.
            key = name.removeprefix(_EVENT_DATA)
            text = unescape(str(value), _QUOTES).replace("\\\\", "\\").replace('\\"', '"')
            found[f"winlog.event_data.{key[:1].upper()}{key[1:]}"] = text
    return found


PARSER = Parser(documents={"rule.level": translate})
