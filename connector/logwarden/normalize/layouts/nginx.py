"""An nginx access log in JSON, whose keys are by custom the names of nginx's variables."""

from logwarden.normalize.formats.access import request_fields
from logwarden.normalize.layouts.renaming import renamed
from logwarden.records import Fields

_NAMES = {
    "@timestamp": ["time_iso8601", "time_local"],
    "source.ip": ["remote_addr"],
    "url.original": ["request_uri"],
    "http.request.method": ["request_method"],
    "http.request.referrer": ["http_referer"],
    "http.response.status_code": ["status"],
    "user_agent.original": ["http_user_agent"],
}


def translate(fields: Fields) -> Fields:
    request = request_fields(str(fields["request"])) if "request" in fields else {}
    return request | renamed(fields, _NAMES)
