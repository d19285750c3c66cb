"""JSON that is not ECS, one module a layout. Each gives the ECS fields that a document implies."""

from logwarden.normalize.layouts import cloudtrail, journald, nginx, suricata, wazuh, windows
from logwarden.records import Fields

# Each is recognized by a field that only it has.
_LAYOUTS = {
    "__REALTIME_TIMESTAMP": journald.translate,
    "remote_addr": nginx.translate,
    "flow_id": suricata.translate,
    "eventSource": cloudtrail.translate,
    "rule.level": wazuh.translate,
    "winlog.channel": windows.translate,
}


def complete(fields: Fields) -> Fields:
    """The document's own fields win over those that are derived from them."""
    for marker, translate in _LAYOUTS.items():
        if marker in fields:
            fields = translate(fields) | fields
    return fields
