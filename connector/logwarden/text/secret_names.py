"""Which names introduce a secret, and which values look like one whatever their name."""

import re

from logwarden.text.layers import layers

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
_TOKEN = re.compile(TOKEN)
_RUN = re.compile(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])|[A-Z]|[0-9]++")
_DIGITS_INSIDE = re.compile(r"(?<=[A-Za-z])[0-9]++[A-Za-z]")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name[-40:]))


def is_secret_parameter(name: str) -> bool:
    """For a query or a form."""
    return is_secret_name(name) or bool(_SECRET_PARAMETER.search(name[-40:]))


def looks_random(value: str) -> bool:
    """A key is no run of words. A value that decodes to text is judged as that text."""
    if not _TOKEN.fullmatch(value):
        return False
    if len(decoded := layers(value)) > 1 and not _TOKEN.fullmatch(value := decoded[-1]):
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
