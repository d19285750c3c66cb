"""A reading of formats that no parser knows, from a request line or from commonly named keys."""

import re
from collections.abc import Callable, Iterator

from logwarden.core.addresses import FORWARDED_FOR, addresses_in, as_ip, is_internal
from logwarden.core.memo import Memo
from logwarden.core.records import Fields
from logwarden.parsers.activities import (
    CONNECTION,
    DENIED,
    DNS_QUERY,
    FAILED_LOGIN,
    REQUEST,
    REQUEST_LINE,
    SUCCESSFUL_LOGIN,
    typed,
)
from logwarden.parsers.pairs import cef, key_values, leef

IS_GENERIC = "logwarden.is_generic"
"""Marks an activity that was read from the look of an event, and not by its product's parser."""

# Keys in lower case and without punctuation, the most specific first.
_KEYS = {
    "@timestamp": "timestamp time ts datetime eventtime starttime requesttime logtime rt devtime "
    "edgestarttimestamp timegenerated createdat created tdate t date",
    "source.address": "sourceip srcip src sourceaddress srcaddr sourceipaddress remoteaddr "
    "remoteip remoteaddress downstreamremoteaddress clientip clientaddr clientaddress "
    "clientipaddress cip callerip peerip peeraddr remotehost rhost rip userip ipaddress ipaddr ip "
    "client remote peer source from addr address",
    "source.port": "sourceport srcport spt sport clientport remoteport",
    "source.bytes": "sourcebytes srcbytes bytesout sentbytes bytessent sent",
    "destination.address": "destinationip dstip destip dst destinationaddress dstaddr "
    "destination dest serverip",
    "destination.port": "destinationport dstport destport dpt dport serverport",
    "destination.bytes": "destinationbytes dstbytes bytesin receivedbytes bytesreceived rcvd",
    "network.transport": "transport proto protocol ipprotocol",
    "user.name": "username user usrname duser suser account accountname loginname remoteuser "
    "principalname principal uname login useremail email userid",
    REQUEST_LINE: "requestline request req",
    "url.original": "requesturi requesturl originalurl clientrequesturi httpurl httpuri "
    "httptarget url uri requestpath urlpath httppath path",
    "url.query": "querystring requestquery urlquery uriquery args query qs",
    "http.request.method": "requestmethod httpmethod clientrequestmethod method verb",
    "http.response.status_code": "statuscode httpstatus httpstatuscode responsecode "
    "responsestatus edgeresponsestatus status code",
    "http.request.referrer": "httpreferer referer referrer requestcontext",
    "user_agent.original": "useragent httpuseragent clientrequestuseragent "
    "requestclientapplication ua agent",
    FORWARDED_FOR: "xforwardedfor httpxforwardedfor forwardedfor xff",
    "dns.question.name": "qname queryname questionname dnsquery query domain",
    "dns.question.type": "qtype querytype questiontype recordtype",
    "dns.response_code": "rcode responsecode",
    "subject": "eventname event eventtype action act activity operation type category cat msg "
    "message description",
    "result": "outcome result status success succeeded authenticated authresult action act "
    "disposition verdict decision",
}
_FIELDS_OF: dict[str, list[tuple[str, int]]] = {}
for _field, _keys in _KEYS.items():
    for _rank, _key in enumerate(_keys.split()):
        _FIELDS_OF.setdefault(_key, []).append((_field, _rank))

# A client chooses the keys under these, as well as the values.
_CLIENTS_OWN = re.compile(
    r"(?:^|[._])(?:body|payload|form|param(?:eter)?s|args|query|cookies?|headers?|input)\."
    r"(?!(?:user.?agent|referr?er|x.forwarded.for)$)"
)
_NOT_THE_EVENTS = ("host.", "agent.", "log.", "cloud.", "container.", "kubernetes.", "file.")
_PUNCTUATION = re.compile(r"[\W_]")

_LOGIN = re.compile(
    r"\b(?:log(?:ged)? ?[io]n|sign(?:ed)? ?[io]n|auth|authn|authenticat\w++"
    r"|(?:bad|wrong|invalid|incorrect|failed) (?:password|credentials?))s?\b"
)
_NOT_AN_ATTEMPT = re.compile(r"\b(?:log ?out|log ?off|refresh|reset|chang|updat|expired|config)")
_FAILED = re.compile(
    r"\b(?:fail|den[iy]|reject|refus|invalid|incorrect|wrong|bad\b|error|unsuccess|unauth|false\b)"
)
_SUCCEEDED = re.compile(r"\b(?:succe|ok\b|accept|allow|grant|true\b|logged|signed|authenticated)")
_BLOCKED = re.compile(r"\b(?:den[iy]|drop|block|reject|refus)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]++")

_METHOD = r"GET|POST|PUT|DELETE|HEAD|OPTIONS|PATCH|PROPFIND|TRACE"
_TARGET = r"(?:/|https?://)"
# "GET /a b HTTP/1.1", GET "/a" or GET /a
_REQUEST = re.compile(
    rf"(?<![\w/=-])({_METHOD})[ \t|,;]{{1,9}}+(?:\"({_TARGET}[^\"]*+)\""
    rf"|({_TARGET}(?:(?! HTTP/).){{0,8000}}+) HTTP/[\d.]++|({_TARGET}[^\s\"]*+))"
)
_MAY_HOLD_A_REQUEST = re.compile(rf"(?:{_METHOD})[ \t|,;]")
_STATUS = re.compile(r"(?:^|[\s|/=(;]|status:)([1-5]\d\d)(?=[\s|,;)]|$)")
_TIME = re.compile(r"\d\d/\w{3}/\d{4}[: ][\d:]{8}(?: [+-]\d{4})?|\d{4}-\d\d-\d\d[T ][\d:.]{8,18}Z?")
# From here on, an address is in a header that the client wrote, or is the server's.
_NO_LONGER_THE_CLIENT = re.compile(
    r"(?i:[\"']|agent|refer|forward|host|server|upstream|backend|//)"
)
# After words such as `comment saved:`, or inside a quote, the rest may be anyone's text.
_QUOTES_SOMEONE = re.compile(
    r"[A-Za-z]{2} [a-z]{2,20}+[:=]|\b(?i:body|comment|input|note|query|search|subject|text)[:=]"
    r"|\{\"|^[^\"']*+[\"'][^\"']*+$"
)


def read_text(text: str) -> Fields:
    if text.startswith(("CEF:", "LEEF:")) and (values := cef(text) or leef(text)):
        observer = {name: it for name, it in values.items() if name.startswith("observer.")}
        return observer | read_keys(values)
    fields = _read_pairs(text) if text.count("=") > 1 else {}
    if "event.category" not in fields and "/" in text and _MAY_HOLD_A_REQUEST.search(text):
        return _read_request(text) | fields
    return fields


def _read_pairs(text: str) -> Fields:
    """Words before the pairs may name the event, as in `login failed user=ana ip=192.0.2.7`."""
    words, values = key_values(text)
    if len(values) < 2 or _MAY_HOLD_A_REQUEST.search(words):
        return {}
    fields = read_keys(values | {"description": words[-80:]}, may_be_injected=True)
    if _QUOTES_SOMEONE.search(words) and not _LOGIN.search(_words(words[-80:])):
        return _without_source(fields) if "url.original" in fields else {}
    return fields


def _read_request(text: str) -> Fields:
    if not (found := _REQUEST.search(text)):
        return {}
    before, after = text[: found.start()], text[found.end() :]
    status = _STATUS.search(after, 0, 60) or _STATUS.search(before[-60:])
    time = _TIME.search(before)
    values = {
        "@timestamp": time and time[0],
        "http.request.method": found[1],
        "url.original": found[2] or found[3] or found[4],
        "http.response.status_code": status and status[1],
        "source.address": _client(before.removesuffix('"'), after),
    }
    if agent := re.search(r'"((?:Mozilla|[\w-]{2,30}+)/\d[^"]*+)"', after):
        values["user_agent.original"] = agent[1]
    return REQUEST | typed(values) | {IS_GENERIC: True}


def _client(before: str, after: str) -> str | None:
    """An address is believed only where it has no rival, since a client could have added one."""
    if _QUOTES_SOMEONE.search(before):
        return None
    if not (addresses := set(addresses_in(before))):
        addresses = set(addresses_in(after))
        if addresses != set(addresses_in(_NO_LONGER_THE_CLIENT.split(after.lstrip('"'))[0])):
            return None
    elif len(addresses) > 1 and "," not in before:  # with a comma, it may be X-Forwarded-For
        addresses = {each for each in addresses if not is_internal(each)}
    return addresses.pop() if len(addresses) == 1 else None


def _fields_of(key: str) -> list[tuple[str, int]]:
    """The fields that a key may hold, each with its rank. `client.ip` is read as `clientip`."""
    key = key.lower()
    if _CLIENTS_OWN.search(key) or key.startswith(_NOT_THE_EVENTS):
        return []
    parts = key.split(".")
    if joined := _FIELDS_OF.get(_PUNCTUATION.sub("", "".join(parts[-2:]))):
        return joined
    alone = _FIELDS_OF.get(_PUNCTUATION.sub("", parts[-1]), [])
    is_servers = len(parts) > 1 and parts[-2] in ("server", "local", "target", "upstream", "device")
    return [] if is_servers else [(field, rank + 100 * len(parts)) for field, rank in alone]


_fields_by_key = Memo(_fields_of, budget=1_000_000)
_TELLING = ("@timestamp", "source.address", "user.name", "url.original", REQUEST_LINE)
# Without such a key there is no activity, and no time that the event does not have already.
_is_telling = Memo(
    lambda key: key != "@timestamp" and any(field in _TELLING for field, _ in _fields_of(key)),
    budget=1_000_000,
)


def read_keys(values: Fields, may_be_injected: bool = False) -> Fields:
    """`may_be_injected` says that a client's text could pass for further keys."""
    if not any(map(_is_telling.__getitem__, values)):
        return {}
    ranked = sorted(
        (rank, field, str(value))
        for key, value in values.items()
        for field, rank in _fields_by_key[key]
        if value not in ("", "-") and type(value) is not list
    )
    found: dict[str, list[str]] = {}
    for _, field, value in ranked:
        if field not in _FITS or _FITS[field](value):
            found.setdefault(field, []).append(value)
    time = _time(values, found.pop("@timestamp", []))
    if not (fields := found and _activity(found)):
        return time
    if may_be_injected and len(set(map(as_ip, found.get("source.address", ())))) > 1:
        fields = _without_source(fields)
    return fields | time | {IS_GENERIC: True}


_FITS: dict[str, Callable[[str], object]] = {
    "source.address": as_ip,
    "destination.address": as_ip,
    "network.transport": re.compile(r"(?i:tcp|udp|icmp\w*|sctp|gre|esp|\d{1,3})$").match,
    "http.request.method": re.compile(r"[A-Z]{3,10}$").match,
    "http.response.status_code": re.compile(r"[1-5]\d\d$").match,
    "url.original": re.compile(_TARGET).match,
    REQUEST_LINE: re.compile(rf"(?:[A-Z]{{3,10}} )?{_TARGET}").match,
    "@timestamp": re.compile(r"1\d{9}|.{0,30}\d\d:\d\d").match,
}
_OF_A_REQUEST = ("url.", "http.", "user_agent.", FORWARDED_FOR, REQUEST_LINE)


def _time(values: Fields, candidates: list[str]) -> Fields:
    if "date" in values and len(str(values.get("time", ""))) in range(8, 13):
        return {"@timestamp": f"{values['date']} {values['time']}"}
    return {"@timestamp": candidates[0]} if candidates else {}


def _activity(found: dict[str, list[str]]) -> Fields:
    values = {field: each[0] for field, each in found.items()}
    if " " not in values.get(REQUEST_LINE, " ")[:11]:  # CEF's `request` is only the URL
        values["url.original"] = values.pop(REQUEST_LINE)

    def only(*prefixes: str) -> Fields:
        return typed({name: it for name, it in values.items() if name.startswith(prefixes)})

    who = only("source.address", "source.port", "user.")
    request = only(*_OF_A_REQUEST) if _is_request(values) else {}
    if who and (login := _login(found)):
        return login | who | request
    if request:
        return REQUEST | who | request
    if "source.ip" not in who:
        return {}
    if "dns.question.name" in values and "dns.question.type" in values:
        return DNS_QUERY | who | only("dns.")
    if "destination.address" in values and "destination.port" in values:
        is_blocked = any(_BLOCKED.search(_words(it)) for it in found.get("result", ()))
        return (DENIED if is_blocked else CONNECTION) | only("source.", "destination.", "network.")
    return {}


def _is_request(values: Fields) -> bool:
    """A path alone is as likely to be a file's."""
    signs = ("http.request.method", "http.response.status_code", "user_agent.original")
    has_sign = any(sign in values for sign in signs)
    from_client = "source.address" in values and "?" in values.get("url.original", "")
    return REQUEST_LINE in values or ("url.original" in values and (has_sign or from_client))


def _login(found: dict[str, list[str]]) -> Fields | None:
    """A field for the result is believed before the words that name the event."""
    subjects = list(_subjects(found))
    if not any(map(_LOGIN.search, subjects)) or any(map(_NOT_AN_ATTEMPT.search, subjects[:1])):
        return None
    for words in [*map(_words, found.get("result", ())), *subjects]:
        if _FAILED.search(words):
            return FAILED_LOGIN
        if _SUCCEEDED.search(words):
            return SUCCESSFUL_LOGIN
    return None


def _subjects(found: dict[str, list[str]]) -> Iterator[str]:
    """A long message, or a path such as /login, is not the name of an event."""
    return (_words(it[:80]) for it in found.get("subject", ()) if " /" not in f" {it}")


def _words(text: str) -> str:
    return _WORD_BREAK.sub(" ", text[:200]).lower()


def _without_source(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if not name.startswith("source.")}
