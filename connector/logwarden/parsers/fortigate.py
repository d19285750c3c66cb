"""FortiGate's traffic, login, DNS and intrusion logs."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import (
    CONNECTION,
    DENIED,
    DNS_QUERY,
    FAILED_LOGIN,
    SUCCESSFUL_LOGIN,
    typed,
)
from logwarden.parsers.ecs import renamed
from logwarden.parsers.pairs import key_values

# date=2024-03-04 time=06:59:52 devname="fw1" logid="0000000013" type="traffic" subtype="forward"
#     srcip=10.0.0.5 srcport=40100 dstip=192.0.2.7 dstport=443 proto=6 action="close" sentbyte=900
_OPENING = r'^(\w+=("[^"]*"|[^\s",]*)[ ,]){0,12}log_?id="?\d{10}"?[ ,]type='
_NAMES = {
    "observer.name": ["devname"],
    "event.action": ["action"],
    "event.code": ["logid", "log_id"],
    "log.level": ["level"],
    "source.address": ["srcip", "remip"],
    "source.port": ["srcport", "remport"],
    "source.bytes": ["sentbyte"],
    "destination.address": ["dstip"],
    "destination.port": ["dstport"],
    "destination.bytes": ["rcvdbyte"],
    "network.transport": ["proto"],
    "user.name": ["user"],
    "dns.question.name": ["qname"],
    "dns.question.type": ["qtype"],
    "fortinet.firewall.attack": ["attack"],
    "fortinet.firewall.severity": ["severity"],
}
_BLOCKED = ("deny", "block", "blocked", "dropped")


def parse(message: str) -> Fields:
    values = key_values(message)[1]
    fields = _activity(values) | typed(renamed(values, _NAMES))
    if "eventtime" in values:
        fields["@timestamp"] = values["eventtime"]
    elif "date" in values and "time" in values:
        fields["@timestamp"] = f"{values['date']}T{values['time']}{values.get('tz', '')}"
    return fields | {"event.dataset": "fortinet_fortigate.log"}


def _activity(values: Fields) -> Fields:
    action = values.get("action")
    if action == "ssl-login-fail" or values.get("status") in ("failed", "failure"):
        return FAILED_LOGIN if action in ("ssl-login-fail", "login", "authentication") else {}
    if action in ("login", "authentication") and values.get("status") == "success":
        return SUCCESSFUL_LOGIN
    if action == "tunnel-up" and values.get("tunneltype") == "ssl-web":
        return SUCCESSFUL_LOGIN
    if "qname" in values:
        return DNS_QUERY
    if values.get("type") == "traffic" or "attack" in values:
        return DENIED if action in _BLOCKED else CONNECTION
    return {}


PARSER = Parser(programs={_OPENING: parse})
