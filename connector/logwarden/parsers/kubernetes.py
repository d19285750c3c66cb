"""The audit log of Kubernetes' API server."""

from urllib.parse import parse_qsl

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import BY_PLATFORM, first_of, under

_SHIPPED = "kubernetes.audit."
_PLATFORM = (
    *("system:node:", "system:serviceaccount:kube-system:", "system:kube-", "system:apiserver"),
    *("eks:", "aksService", "masterclient", "system:gke-", "system:addon-manager"),
)
# A pod's settings, in a pod itself and in the template of a deployment, a job or a cron job.
_POD = ("spec.", "spec.template.spec.", "spec.jobTemplate.spec.template.spec.")


def translate(record: Fields) -> Fields:
    if "verb" not in record:
        return {}
    user, addresses = str(record.get("user.username", "")), record.get("sourceIPs")
    parts = ("objectRef.resource", "objectRef.subresource")
    resource = "/".join(str(record[part]) for part in parts if part in record)
    failed = str(record.get("responseStatus.code", "")).startswith(("4", "5"))
    found = {
        "@timestamp": first_of(record, "requestReceivedTimestamp", "stageTimestamp"),
        "event.action": record["verb"],
        "event.dataset": "kubernetes.audit_logs",
        "event.outcome": "failure" if failed else "success",
        "event.reason": record.get("responseStatus.reason"),
        "logwarden.action": f"{record['verb']} {resource}".strip(),
        "logwarden.object": record.get("objectRef.name"),
        "process.command_line": _command(record),
        # The client writes all but the last of them, in X-Forwarded-For.
        "source.ip": addresses[-1] if type(addresses) is list else addresses,
        "user.name": user,
        "user_agent.original": record.get("userAgent"),
        BY_PLATFORM: user.startswith(_PLATFORM),
    }
    for prefix in _POD:
        settings = under(f"requestObject.{prefix}", record)
        found |= {f"pod.{name}": value for name, value in settings.items()}
    return {name: value for name, value in found.items() if value}


def _command(record: Fields) -> str:
    """What `kubectl exec` was asked to run."""
    query = str(record.get("requestURI", "")).partition("/exec?")[2]
    return " ".join(value for name, value in parse_qsl(query) if name == "command")


def translate_raw(fields: Fields) -> Fields:
    return translate(fields) if "user.username" in fields or "auditID" in fields else {}


PARSER = Parser(
    documents={
        "verb": translate_raw,
        f"{_SHIPPED}verb": lambda fields: translate(under(_SHIPPED, fields)),
    },
    sigma_prefixes=[_SHIPPED],
    log_sources=lambda origin: ["service:audit"] * (origin.dataset == "kubernetes.audit_logs"),
    sigma_fields={
        "apiGroup": ["objectRef.apiGroup", f"{_SHIPPED}objectRef.apiGroup"],
        "capabilities": ["pod.containers.securityContext.capabilities.add"],
        "hostPath": ["pod.volumes.hostPath.path"],
    },
)
