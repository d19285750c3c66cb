"""Passwords, tokens and keys in text, found by their names and by the structure that holds them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import re2

from logwarden.core.decoding import MAX_DEPTH, layers
from logwarden.core.memo import Memo
from logwarden.core.patterns import PatternSet
from logwarden.core.secret_arguments import PROGRAMS, QUOTED, Span, in_arguments

SECRET_NAME = (
    r"(?:pass(?:w(?:or)?d|phrase|code)(?:[_-]?(?:confirm\w*|hash|new|old)|\d)?"
    r"|(?:\b|_|db|ssh|store|key|user|admin|root|new|old)pass|pwd|(?:\b|_)(?:pw|psk|otp)"
    r"|secrets?|token|credentials?|authorization|cookies?|jwt|amz-signature|sess(?:ion)?[_-]?id"
    r"|(?:api|access|account|app|auth|encryption|license|master|private|secret|shared|subscription)"
    r"[_-]?key)"
)
"""How such a name ends, in any case."""
SECRET_PARAMETER = r"(?:\b|_)(?:key|auth|sig|signature|sid|session|pin|ticket)"
"""Outside a query these name ordinary things, such as an audit rule's key or an account's SID."""

LEAST_RANDOM = 20
TOKEN = rf"[A-Za-z0-9_+/=.~%-]{{{LEAST_RANDOM},}}"

_SECRET_NAME = re.compile(rf"{SECRET_NAME}$", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(rf"{SECRET_PARAMETER}$", re.IGNORECASE)
_WHOLE_TOKEN = re.compile(TOKEN)
_RUN = re.compile(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])|[A-Z]|[0-9]++")
_DIGITS_INSIDE = re.compile(r"(?<=[A-Za-z])[0-9]++[A-Za-z]")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name[-40:]))


def _is_secret_parameter(name: str) -> bool:
    return is_secret_name(name) or bool(_SECRET_PARAMETER.search(name[-40:]))


is_secret_parameter = Memo(_is_secret_parameter, budget=1_000_000).__getitem__
"""Whether a query or form parameter of this name holds a secret."""


def looks_random(value: str) -> bool:
    """A key is no run of words. A value that decodes to text is judged as that text."""
    if not _WHOLE_TOKEN.fullmatch(value):
        return False
    if len(decoded := layers(value)) > 1 and not _WHOLE_TOKEN.fullmatch(value := decoded[-1]):
        return False
    runs, letters = _RUN.findall(value), [*filter(str.isalpha, value.lower())]
    if len(letters) < 5 or sum(map(len, runs)) < 0.8 * len(value):
        return False
    return (
        len(value) / len(runs) < 3.3
        or len(_DIGITS_INSIDE.findall(value)) > 2
        or (0 < sum(map("aeiouy".__contains__, letters)) / len(letters) < 0.25)
        or any(len(run) >= LEAST_RANDOM and len(set(run)) > 10 for run in runs)
    )


MARK = "[redacted]"

# a=b, a: b, "a": "b", "a": ["b"], user[a]=b, 'a' => 'b' and --a b
_CLOSING = r"""(?:\\*+["'\]]|%5[dD])*+"""
_NAME = re.compile(
    rf"(?<![\w.-])(?=-|[\w.-]++{_CLOSING} *+[=:])([\w.-]++){_CLOSING}"
    r"""(?: *+(=>|:=|[=:]) *+(?:\[(?=\\?["']))?| ++(?![-/]\w))"""
)
_QUOTED = re.compile(rf"""{QUOTED}|\\?["'].*""")
_TOKEN = re.compile(rf"""\\?["']?({TOKEN})""")
# A value without quotes runs to the end of its word, or of the JSON string that it is in.
_NOT_THE_END = r"""(?!\\?"(?:[,}\]\s]|$))"""
_WORD = re.compile(rf"((?:{_NOT_THE_END}\S)++)")
_PARAMETER = re.compile(rf"((?:{_NOT_THE_END}[^\s&])++)")
_CREDENTIALS = re.compile(
    r"(?i:(?:basic|bearer|digest|negotiate|ntlm|token|api-?key|ssws|splunk|aws4-[\w-]++) ++)?"
    rf"((?:{_NOT_THE_END}\S|(?<=[;,]) (?=[\w.-]++=))++)"
)
# An attack or a command, which is the evidence, and which nobody chooses as a password.
_IS_CODE = re.compile(
    r"(?i)(?:\$|%24)(?:[({]|%28|%7b)|(?:\.|%2e){2}(?:[/\\]|%2f|%5c)"
    r"|(?:<|%3c)(?:script|img|svg|\?php)|`\w+ "
)
_MAY_HOLD_PAIRS = "|".join(
    [
        rf"""(?i){SECRET_NAME}[\\"'\]%5d]* *[=:]|-\S*{SECRET_NAME} """,
        rf"[?&][\w.-]*{SECRET_PARAMETER}=",
        rf"""(?:[?&][\w.-]+=|-\w+\\?"? *:|key\\?["']? *[=: ]) *\\?["']?{TOKEN}""",
    ]
)


def _in_pairs(text: str) -> Iterator[Span]:
    position = 0
    while found := _NAME.search(text, position):
        name, sign, position = found[1], found[2], found.end()
        before = text[found.start() - 1 : found.start()]
        in_query = sign == "=" and before in ("?", "&")
        may_be_a_key = in_query or (sign == ":" and "-" in name[1:]) or name[-3:].lower() == "key"
        if _is_no_pair(before, found):
            continue
        if is_secret_parameter(name) if in_query else is_secret_name(name):
            is_header = name.lower().endswith(("cookie", "authorization"))
            extent = _PARAMETER if in_query else _CREDENTIALS if is_header else _WORD
            start, position = _value_at(text, position, extent)
            if _IS_CODE.match(text, start):
                position = start
            else:
                yield start, position
        elif may_be_a_key and (token := _TOKEN.match(text, position)):
            position = token.end()
            if looks_random(token[1]):
                yield token.span(1)


def _is_no_pair(before: str, found: re.Match[str]) -> bool:
    """Whether the name is the end of a path, the program passwd, or sudo's PWD folder."""
    if found[2] == ":":
        return before == "/" or found[0].startswith("passwd:")
    return found[1] in ("PWD", "OLDPWD") and found.string.startswith("/", found.end())


def _value_at(text: str, start: int, extent: re.Pattern[str]) -> Span:
    if quoted := _QUOTED.match(text, start):
        value = quoted[0].strip("\\\"'")
        start = text.index(value, start)
    elif bare := extent.match(text, start):
        start, value = bare.start(1), bare[1].rstrip("'\"")
    else:
        value = ""
    return start, start + len(value)


# A password may hold any character, so it runs to the last @.
_LOGIN = re.compile(
    r"""://(?=([^\s"'<>/:\[]{0,300}+)(?::([^\s"'<>]{0,300}))?@|([^\s"'<>/:]{1,300})@)"""
)
_PORT_AND_PATH = re.compile(r"\d{1,5}[/?#]")


def _in_urls(text: str) -> Iterator[Span]:
    for found in _LOGIN.finditer(text):
        is_web = text.endswith(("http", "https"), 0, found.start())
        user, password = found[1] or found[3] or "", found[2] or ""
        if is_web and _PORT_AND_PATH.match(password):
            continue
        if is_web or looks_random(user):  # where a token often stands for the user
            yield found.end(), max(found.end(1), found.end(2), found.end(3))
        elif password:
            yield found.span(2)


_STRING = r"""(?:"[^"]+"|'[^']+')"""
# In each, the group is the secret.
_FORMS = [
    rf"(?i)<{SECRET_NAME}>([^<]+)",
    rf"(?i)\b(?:password|identified\s+(?:with\s+\w+\s+)?by)\s+({_STRING})",
    rf"(?i)\s/(?:p|ntlm|rc4|aes\d+|hash|pass|\w*{SECRET_NAME}):({_STRING}|\S+)",
    r"\baws_(?:secret_access_key|session_token)\s+([^\s=:]\S*)",
    rf"(?i)\s/v\s+\S*{SECRET_NAME}\S?\s(?:[^|&]*?\s)??/d\s+({_STRING}|\S+)",  # reg add
    rf"""(?i)"(?:name|key)\\?"\s*:\s*\\?"[\w.-]*{SECRET_NAME}\\?"\s*,\s*\\?"value\\?"\s*:\s*\\?"([^"]+)""",
    r"(?i)\bbearer\s+([\w+/=.~-]{8,})",
    r"\b(?:echo|printf)\s([^|]+?)\s*\|\s*(?:(?:sudo\s+)?(?:ch|smb)?passwd|sudo\s+-\w*S|kinit"
    r"|[^|]*--password-stdin)\b",
    rf"\b(?:chpasswd|sudo\s+-S)\b[^|;<]*<<<\s*({_STRING}|\S+)",
    rf"(?i)({_STRING})\s*\|\s*convertto-securestring",
    rf"(?i)NetworkCredential(?:\]::new)?\s*\([^,]+,\s*({_STRING})",
    r"(?:hooks\.slack\.com/services/|discord\.com/api/webhooks/|api\.telegram\.org/bot)([\w/:-]+)",
    r"\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)",  # JSON web token
    r"\b(A[KS]IA[0-9A-Z]{16})",
    r"\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|sk-proj-|sk-ant-)[\w-]{10,})",
    r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.+)",
    r"(\$(?:[156y]|2[aby])\$[\w./$=]{20,})",  # crypt(3) hash
]


def _in_form(form: Any, text: str) -> Iterator[Span]:
    return (found.span(1) for found in form.finditer(text))


# Each finder runs only on text that its pattern occurs in.
_FINDERS: dict[str, Callable[[str], Iterator[Span]]] = {
    _MAY_HOLD_PAIRS: _in_pairs,
    r"://[^\s\"'<>]*@": _in_urls,
    **{form: partial(_in_form, re2.compile(form)) for form in _FORMS},
    **{it: partial(in_arguments, re.compile(it), finders) for it, finders in PROGRAMS.items()},
}
_PRESENT, _FIND = PatternSet(_FINDERS), list(_FINDERS.values())


def redact(text: str) -> str:
    return take_secrets(text)[0]


def take_secrets(text: str, depth: int = MAX_DEPTH) -> tuple[str, list[str]]:
    """The text without its secrets, and those. One that was encoded leaves the text decoded."""
    parts, secrets, position = [], [], 0
    for start, end in sorted(span for it in _PRESENT.matches(text) for span in _FIND[it](text)):
        if position <= start < end and not text.startswith(MARK, start):
            parts += [text[position:start], MARK]
        elif not start < position < end:
            continue
        secrets.append(text[start:end])
        position = end
    text = "".join([*parts, text[position:]])
    if depth and len(decoded := layers(text, depth=1)) > 1:
        inner, more = take_secrets(decoded[1], depth - 1)
        if more:
            return inner, secrets + more
    return text, secrets
