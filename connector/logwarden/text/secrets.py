"""Passwords, tokens and keys are taken out of log text before it is stored or shown."""

from typing import Any

import re2

from logwarden.text.patterns import PatternSet

MARK = "[redacted]"

_NAME = (
    r"(?:pass(?:word|wd|phrase)|\bpass|_pass|_pwd|secret|token|credential|amz-signature"
    r"|(?:api|access|secret|private)[_-]?key|sess(?:ion)?_?id)"
)
_VALUE = r"""(?:"[^"]+"|'[^']+'|[^\s&"',;]+)"""

# In each pattern the groups are kept, and what follows the first is the secret.
_SECRETS = [
    rf"""(?i)({_NAME}(?:=|%3d|\\?"\s*:\s*\\?|'\s*:\s*)){_VALUE}""",  # token=x, "token": "x"
    rf"(?i)((?:password|secret|token|api[_-]?key): +){_VALUE}",
    rf"([?&;]pwd?=){_VALUE}",  # lower case only: sudo logs its folder as PWD=
    rf"(?i)(\s--?(?:password|passwd|secret|token|api-?key)\s+){_VALUE}",
    rf"(?i)(\s/(?:p|pass|password|rp):){_VALUE}",
    rf"(\b(?:mysql\w*|mariadb\S*)\s(?:[^|;]*?\s)??-p){_VALUE}",
    rf"(\b(?:sshpass|useradd|usermod|docker\s+login|(?i:psexec\S*))\s(?:[^|;]*?\s)??-p\s*){_VALUE}",
    r"""(\bcurl\s(?:[^|;]*?\s)??(?:-u|--user)\s*["']?[^\s:]+:)[^\s"']+""",
    r"""(?i)(\bnet1?(?:\.exe)?"?\s+user\s+[^\s/]+\s+)[^\s/]\S*""",
    rf"(?i)(\b(?:identified\s+by|with\s+password|convertto-securestring)\s+){_VALUE}",
    r"(?i)(\b(?:bearer|authorization:\s*(?:basic|apikey|token))\s+)[\w+/=.~-]{8,}",
    r"(\becho\s)[^|]+(\|\s*(?:(?:sudo\s+)?(?:ch)?passwd|sudo\s+-S)\b)",
    r"(://[^\s/:@]*:)[^\s/@]+(@)",
    r"()\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",  # JSON web token
    r"()\b(?:A[KS]IA[0-9A-Z]{16}|gh[pousr]_\w{30,}|xox[abprs]-[\w-]{10,}|[sr]k_live_\w{16,})",
    r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).+",
    r"()\$(?:[156y]|2[aby])\$[\w./$=]{20,}",  # crypt(3) hash
]
_SECRET_NAME = PatternSet([rf"(?i){_NAME}$"])
_ANY = PatternSet(_SECRETS)
_EACH = [re2.compile(pattern) for pattern in _SECRETS]


def redact(text: str) -> str:
    for position in sorted(_ANY.matches(text)):
        text = _EACH[position].sub(_blank, text)
    return text


def _blank(found: Any) -> str:
    before, *after = found.groups()
    return "".join([before, MARK, *after])


def redact_field(name: str, value: object) -> object:
    if _SECRET_NAME.matches(name):
        return MARK
    if isinstance(value, list):  # such as arguments, where a secret follows its flag
        text = " ".join(map(str, value))
        return value if (redacted := redact(text)) == text else redacted
    return redact(value) if isinstance(value, str) else value
