"""Secrets in a program's arguments, wherever in a line the command stands."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]


class _Word(NamedTuple):
    """One argument, without the quotes around it."""

    text: str
    start: int

    def after(self, skipped: int = 0) -> Span:
        return self.start + skipped, self.start + len(self.text)


Finder = Callable[[list[_Word]], Iterator[Span]]

QUOTED = r"""\\"(?:[^\\]|\\[^"])*+\\"|"(?:[^"\\]|\\.){0,200}+"|"[^"]*+"|'[^']*+'"""
# Arguments are apart by spaces, by commas in a list, or by a1= and a2= in an audit record.
_WORD = re.compile(
    rf"[\s,]++(?:a\d++=)?(?:({QUOTED})(?![^\s,\])}};|&\"])|((?:[^\s\"']++|{QUOTED}|[\"'])++))"
)
_ENDS = frozenset({"|", "||", "&", "&&", ";"})
_NAMES_A_SECRET = re.compile(
    r"(?i)^(add_user|change_password)$|^login$|(?:password|token|secret|_key|psk)$"
)
_SWITCH = re.compile(r"/[A-Za-z]++(?::|$)")


def _flag(flag: str, before: str = "", *, may_be_apart: bool = True) -> Finder:
    """The value of a flag. `before` matches the part of it that is no secret, such as a user."""
    flagged, plain = re.compile(rf"(?:{flag})=?[\"']?"), re.compile(before)

    def find(words: list[_Word]) -> Iterator[Span]:
        for word, following in pairwise([*words, _Word("", 0)]):
            if found := flagged.match(word.text):
                is_apart = found.end() == len(word.text) and may_be_apart
                holder, start = (following, 0) if is_apart else (word, found.end())
                if kept := plain.match(holder.text, start):
                    yield holder.after(kept.end())

    return find


def _net(words: list[_Word]) -> Iterator[Span]:
    """net user NAME PASSWORD, and net use [DRIVE] SHARE PASSWORD, with switches anywhere."""
    match [word for word in words if not _SWITCH.match(word.text)]:
        case [verb, _, password, *_] if verb.text.lower() in ("user", "users"):
            yield password.after()
        case [verb, *others] if verb.text.lower() == "use":
            pairs = pairwise(others)
            yield from (word.after() for share, word in pairs if share.text.startswith("\\"))


def _operand(position: int, only_with: str = "") -> Finder:
    """Finds the argument at this position among those that are not flags."""

    def find(words: list[_Word]) -> Iterator[Span]:
        if any(re.match(only_with, word.text) for word in words):
            operands = [word for word in words if not word.text.startswith("-")]
            yield from (word.after() for word in operands[position:][:1])

    return find


def _after_a_name(words: list[_Word]) -> Iterator[Span]:
    """setx API_TOKEN VALUE, vault login TOKEN, or rabbitmqctl add_user NAME PASSWORD."""
    for place, word in enumerate(words):
        if found := _NAMES_A_SECRET.search(word.text):
            value = words[(start := place + (2 if found[1] else 1)) : start + 1]
            yield from (each.after() for each in value if not each.text.startswith("-"))


def _login(words: list[_Word]) -> Iterator[Span]:
    """corp/ana:PASSWORD@host, or Oracle's ana/PASSWORD@database."""
    for word in words:
        if found := re.match(r"[^:@]++:(.+)@|\w++/([^:@]++)@", word.text):
            start, end = found.span(found.lastindex or 0)
            yield word.start + start, word.start + end


_USER = r"[^:]*+:"
_FINDERS: dict[str, list[Finder]] = {
    r"mysql\w*|mariadb[\w-]*|7z[ar]?|(?:un)?rar": [_flag(r"-h?p", may_be_apart=False)],
    r"sshpass|useradd|usermod|mongo\w*|login|psexec\w*|paexec|cqlsh|evil-winrm|hydra|nxc|netexec"
    r"|crackmapexec|rdesktop|govc|ncftp\w*": [_flag(r"-p(?!ass)")],
    r"sqlcmd|osql|bcp|ipmitool|(?:un)?zip|mosquitto_[ps]ub": [_flag(r"-P(?!ass)")],
    r"redis-cli": [_flag(r"-a|(?i:auth)$")],
    r"ldap[a-z]+": [_flag(r"-[a-zLZ]*w")],
    r"p(?:link|scp|utty|sftp)": [_flag(r"-pw$")],
    r"openssl": [_flag(r"-[kK]$")],
    r"snmp\w+": [_flag(r"-[cAX]")],
    r"schtasks": [_flag(r"(?i:[/-]r?p)(?::|$)")],
    r"curl": [
        _flag(r"-[#0-9fgikLnNOqsSvI]*[uU]|--(?:proxy-)?user(?!-)", _USER),
        _flag(r"-[fiLsSkv]*b|--oauth2-bearer"),
    ],
    r"lftp": [_flag(r"-u", r"[^,]*+,")],
    r"smb\w+|rpcclient|winexe|wmic": [_flag(r"-U|--user", r"[^%]*+%")],
    r"certutil": [_flag(r"[/-]p$")],
    r"ssh-keygen": [_flag(r"-[NP]")],
    r"netsh": [_flag(r"(?i:key(?:material)?)=(?!clear)")],
    r"net1?": [_net],
    r"setx|nmcli|vault|rabbitmqctl|npm|yarn": [_after_a_name],
    r"htpasswd": [_operand(-1, only_with=r"-\w*b")],
    r"convertto-securestring": [_operand(0)],
    r"impacket-\w+|(?:\w+exec|secretsdump|get\w+)\.py|sqlplus|(?:exp|imp)dp": [_login],
}
PROGRAMS = {rf"(?i)\b(?:{names})(?:\.exe)?\\?[\"']?[\s,]": it for names, it in _FINDERS.items()}


def in_arguments(program: re.Pattern[str], finders: list[Finder], text: str) -> Iterator[Span]:
    position = 0
    while found := program.search(text, position):
        position, words = found.end() - 1, []
        while (word := _WORD.match(text, position)) and word[word.lastindex or 0] not in _ENDS:
            words.append(_Word(word[2], word.start(2)) if word[2] else _unquoted(word))
            position = word.end()
            if (
                len(words) > 1
                and words[-2].text.endswith(";")
                and program.match(text, words[-1].start)
            ):
                position = words.pop().start  # the same program, run again
                break
        for find in finders:
            yield from find(words)


def _unquoted(word: re.Match[str]) -> _Word:
    quote = 2 if word[1][0] == "\\" else 1
    return _Word(word[1][quote:-quote], word.start(1) + quote)
