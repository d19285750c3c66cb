"""Log lines for tests."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote_plus

START = datetime(2026, 3, 2, 10, tzinfo=UTC)
ATTACKER = "203.0.113.9"
INJECTION = "/item?id=" + quote_plus("1' UNION SELECT name, pass FROM users--")


def at(seconds):
    return START + timedelta(seconds=seconds)


def syslog(program, message, seconds=0, host="web01"):
    return f"{at(seconds).isoformat()} {host} {program}: {message}"


def ssh(result="Failed", seconds=0, user="root", address=ATTACKER, host="web01"):
    message = f"{result} password for {user} from {address} port 4022 ssh2"
    return syslog("sshd[7]", message, seconds, host)


def sudo(command, seconds=0, user="deploy", host="web01"):
    message = f"{user} : TTY=pts/0 ; PWD=/tmp ; USER=root ; COMMAND={command}"
    return syslog("sudo", message, seconds, host)


def request(url="/", seconds=0, status=200, address=ATTACKER, referrer="-", agent="Mozilla/5.0"):
    stamp = f"{at(seconds):%d/%b/%Y:%H:%M:%S} +0000"
    return f'{address} - - [{stamp}] "GET {url} HTTP/1.1" {status} 153 "{referrer}" "{agent}"'


def guesses(count, start=0, **details):
    return [ssh(seconds=start + second, **details) for second in range(count)]


def intrusion():
    """Four alerts that make one incident, and one unrelated alert."""
    return [
        request(INJECTION),
        *guesses(12, start=60, user="deploy"),
        ssh("Accepted", 90, user="deploy"),
        sudo("/usr/bin/cat /etc/shadow", 200),
        *guesses(6, start=100, address="198.51.100.77"),
        request("/about", 300, address="198.51.100.4"),
    ]
