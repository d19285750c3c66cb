"""Which parser reads the messages of which program."""

import re
from collections.abc import Callable

from logwarden.normalize.formats import access, accounts, auditd, cron, iptables, pam, sshd, sudo
from logwarden.records import Fields

_PARSERS: dict[str, Callable[[str], Fields | None]] = {
    "sshd": sshd.parse,
    "sshd-session": sshd.parse,
    "sudo": sudo.parse,
    "cron": cron.parse,
    "crond": cron.parse,
    "useradd": accounts.parse,
    "usermod": accounts.parse,
    "gpasswd": accounts.parse,
    "audispd": auditd.parse,
    "audisp-syslog": auditd.parse,
    "kernel": lambda message: auditd.parse(message.partition("audit: ")[2]),
    "nginx": access.parse,
    "apache2": access.parse,
    "httpd": access.parse,
}

_FIREWALLS = ("", "kernel", "ulogd", "iptables", "nftables", "ufw")

# message repeated 5 times: [ Failed password for root from 203.0.113.9 port 37647 ssh2]
_REPEATED = re.compile(r"message repeated (\d{1,6}) times: \[ ?(.*)\]")


def parse_message(program: str, message: str) -> Fields:
    fields: Fields = {}
    if repeated := _REPEATED.match(message):
        fields["logwarden.repeats"], message = int(repeated[1]), repeated[2]
    parse = _PARSERS.get(program.lower())
    # PAM logs under the name of whoever calls it. A firewall's prefix can look like a program.
    found = (parse and parse(message)) or pam.parse(message)
    if not found and (program.lower() in _FIREWALLS or message.startswith("IN=")):
        found = iptables.parse(message)
    return fields | (found or {})
