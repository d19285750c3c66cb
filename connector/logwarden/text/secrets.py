"""Passwords, tokens and keys are taken out of log text before it is stored or shown."""

from typing import Any

import re2

from logwarden.text.patterns import PatternSet

MARK = "[redacted]"

_NAME = (
    r"(?:pass(?:word|wd|phrase)(?:_confirmation|\d)?|(?:\b|_|db|store|key)pass|_pwd|secret|token"
    r"|credential|amz-signature|(?:api|access|account|secret|private)[_-]?key|sess(?:ion)?_?id)"
)
_QUOTED = r"""\\"[^"]+"|"[^"]+"|'[^']+'"""
_WORD = rf"""(?:{_QUOTED}|[^\s"']+)"""
_PARAMETER = rf"""(?:{_QUOTED}|[^\s&"',;]+)"""
_CLOSING = r"""(?:\\?["'\]]|%22|%5d)?"""

# Programs that take a secret after a short flag.
_FLAGS = {
    r"-p": r"mysql\w*|mariadb\S*",
    r"-p\s*": r"sshpass|useradd|usermod|mongo\w*|(?:docker|az)\s+login|(?i:psexec\S*)",
    r"-P\s*": r"sqlcmd\S*|ipmitool",
    r"-a\s+": r"redis-cli",
    r"-w\s+": r"ldap\w+",
    r"""(?:-u|--user)\s*["']?[^\s:]+:""": r"curl",
    r"-U\s*[^\s%]+%": r"smbclient|rpcclient",
    r"/user:\S+\s+": r"net(?:\.exe)?\s+use",
    r"-\w*b\w*\s+\S+\s+\S+\s+": r"htpasswd",
}

# In each pattern the groups are kept, and what follows the first is the secret.
_SECRETS = [
    *(rf"(\b(?:{program})\s(?:[^|;]*?\s)??{flag}){_WORD}" for flag, program in _FLAGS.items()),
    rf"(?i)(\s--?[\w-]*{_NAME}(?:=|\s+)){_WORD}",
    rf"(?i)(\s/(?:p|pass|password|rp|ntlm|rc4|aes256):){_WORD}",
    # token=x, "token": "x", user[password]=x, 'password' => 'x', and the same in a URL
    rf"(?i)({_NAME}{_CLOSING}(?:\s*=>?\s*|%3d|%3a(?:%22)?)){_PARAMETER}",
    rf"""(?i)({_NAME}\\?["']\s*:\s*){_PARAMETER}""",
    rf"(?i)((?:password|secret|token|api[_-]?key):\s*){_PARAMETER}",
    # Not " PWD=", which is how sudo logs its folder.
    rf"((?:[?&;](?:[Pp]wd|pw|sig)|;PWD|(?:ookie:|;) session)=){_PARAMETER}",
    rf"(?i)(<{_NAME}>)[^<]+",
    rf"(?i)(\b(?:password|identified\s+(?:with\s+\w+\s+)?by)\s+)(?:{_QUOTED})",
    rf"(?i)(\b(?:convertto-securestring(?:\s+-string)?|aws_secret_access_key)\s+){_WORD}",
    r"""(?i)(\bnet1?(?:\.exe)?"?\s+user\s+[^\s/]+\s+)[^\s/]\S*""",
    r"(?i)(\b(?:bearer|authorization:\s*(?:basic|apikey|token))\s+)[\w+/=.~-]{8,}",
    r"(\becho\s)[^|]+(\|\s*(?:(?:sudo\s+)?(?:ch)?passwd|sudo\s+-S)\b)",
    r"(://[^\s/:@]*:)[^\s/]+(@)",
    r"(?i)(%3a%2f%2f\w*%3a)[^\s&]+?(%40)",
    r"(hooks\.slack\.com/services/)[\w/]+",
    r"()\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",  # JSON web token
    r"()\bA[KS]IA[0-9A-Z]{16}",
    r"()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|sk-proj-|sk-ant-)[\w-]{10,}",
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
