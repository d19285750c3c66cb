"""Logins and connections at Cisco's ASA and Firepower firewalls, and logins at IOS devices."""

import re

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.activities import (
    CONNECTION,
    DENIED,
    FAILED_LOGIN,
    SUCCESSFUL_LOGIN,
    matching,
)

# A sequence number, a device's name and its time may each be left before the message.
_OPENING = (
    r"^(?:(?:[\w.-]+ ?|[*.]?\w{3} [\d :.]+(?: [A-Z]{3,4})?)?: ){0,4}"
    r"%(ASA|FTD|PIX|FWSM|SEC_LOGIN)-(?:[a-z]+-)?\d-(\w+):? *"
)
_HEAD = re.compile(_OPENING)


def _end(side: str) -> str:
    """203.0.113.9/40100, perhaps with a translated address and a user in brackets."""
    return rf"(?P<{side}>[\da-fA-F.:]++)(?:[/(](?P<{side}_port>\d++)\)?)?(?: ?\([^)]*+\))*+"


_INTERFACE, _TRANSPORT = r"[^\s:/]++[:/]", r"(?P<transport>[\w-]++)"
_SOURCE, _DESTINATION = _end("source"), _end("destination")
_FROM, _TO = _INTERFACE + _SOURCE, _INTERFACE + _DESTINATION
_REFUSED = rf"(?:Deny )?(?:[Ii]nbound )?{_TRANSPORT} \D{{0,40}}?from {_SOURCE}"
_USER_AT = r"[Uu]ser = (?P<user>.*?)(?: ?: user IP = (?P<source>\S++))?$"
_WEB_USER = r"(?:Group <[^>]*+> )?User <(?P<user>.*)> IP <(?P<source>[^<>]++)> "
_SESSION = rf'from {_SOURCE} to \S++ for user "?(?P<user>.*?)"?$'
_IOS = r"[\w ]++\[user: (?P<user>.*)\] \[Source: (?P<source>[^\]]++)\]"

# For these successes, the firewall also logs 611101, and 113004 or 113012 without the address.
_PARSERS = {
    # AAA user authentication Rejected : reason = AAA failure : server = 10.0.0.5 : user = ana :
    #     user IP = 203.0.113.9
    "113005 113015": matching(
        (FAILED_LOGIN, rf"AAA user authentication Rejected.{{0,200}}?{_USER_AT}")
    ),
    # Login denied from 203.0.113.9/40100 to outside:10.0.0.1/ssh for user "ana"
    "605004": matching((FAILED_LOGIN, rf"Login denied {_SESSION}")),
    "605005": matching((SUCCESSFUL_LOGIN, rf"Login permitted {_SESSION}")),
    # User authentication failed: IP address: 203.0.113.9, Uname: ana
    "611102": matching(
        (FAILED_LOGIN, r"[\w ]++: (?:IP(?: address:| =) (?P<source>\S+), )?Uname: (?P<user>.*)")
    ),
    "716039": matching((FAILED_LOGIN, _WEB_USER)),
    # Group <staff> User <ana> IP <192.0.2.7> AnyConnect parent session started.
    "113039 716001": matching((SUCCESSFUL_LOGIN, _WEB_USER)),
    # Login failed [user: ana] [Source: 203.0.113.9] [localport: 22]
    "LOGIN_FAILED": matching((FAILED_LOGIN, _IOS)),
    "LOGIN_SUCCESS": matching((SUCCESSFUL_LOGIN, _IOS)),
    # Built outbound TCP connection 7 for outside:192.0.2.7/443 to inside:10.0.0.5/40100
    # The outer address comes first, whichever side began. A teardown does not say which did.
    "302013 302015": matching(
        (CONNECTION, rf"Built inbound {_TRANSPORT} connection \d++ for {_FROM} to {_TO}"),
        (CONNECTION, rf"Built outbound {_TRANSPORT} connection \d++ for {_TO} to {_FROM}"),
    ),
    # Deny tcp src outside:203.0.113.9/40100 dst inside:10.0.0.5/22 by access-group "outer"
    "106010 106014 106023": matching(
        (DENIED, rf"Deny (?:inbound )?(?:protocol )?{_TRANSPORT} src {_FROM} dst {_TO}")
    ),
    # Inbound TCP connection denied from 203.0.113.9/40100 to 10.0.0.5/22 flags SYN
    "106001 106006 106007 106015 106021": matching((DENIED, rf"{_REFUSED} to {_DESTINATION}")),
    # TCP access denied by ACL from 203.0.113.9/40100 to outside:10.0.0.1/22
    "710003 710005": matching((DENIED, rf"{_REFUSED} to {_TO}")),
    # access-list outer denied tcp outside/203.0.113.9(40100) -> inside/10.0.0.5(22) hit-cnt 1
    "106100": matching(
        (DENIED, rf"access-list \S++ denied {_TRANSPORT} {_FROM} -> {_TO}"),
        (CONNECTION, rf"access-list \S++ \S++ {_TRANSPORT} {_FROM} -> {_TO}"),
    ),
}
_BY_ID = {message_id: parse for ids, parse in _PARSERS.items() for message_id in ids.split()}


def parse(message: str) -> Fields | None:
    if not (head := _HEAD.match(message)):
        return None
    product, message_id = head.groups()
    dataset = "cisco_ios.log" if product == "SEC_LOGIN" else "cisco_asa.log"
    fields: Fields = {"event.dataset": dataset, "event.code": message_id}
    if message_id in _BY_ID:
        fields |= _BY_ID[message_id](message[head.end() :]) or {}
    if not fields.get("user.name", "*").strip("*"):  # an unknown name is hidden by default
        fields.pop("user.name", None)
    return fields


PARSER = Parser(programs={_OPENING: parse})
