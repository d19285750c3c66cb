"""The LLM may say only what the evidence shows."""

import re
from collections.abc import Collection, Iterable

from logwarden.text.layers import layers

_TECHNIQUE = re.compile(r"\bT\d{4}(?:\.\d{3})?\b")
_CLAIMS = [
    re.compile(pattern)
    for pattern in (
        r"`([^`]+)`",
        r'"([^"]+)"',
        r"(?<!\w)'([^']+)'(?!\w)",
        # Addresses, host names, files, paths and ids: words with digits or inner punctuation.
        r"(?<![\w.:/\\@-])((?=[\w.:/\\@-]*?(?:\d|\w[.:@_]\w|\w[/\\]\w+[/\\.]\w))[\w.:/\\@-]*\w)",
        # "the user alice", but not "the user agent" or "the account was".
        r"(?i)\b(?:user(?:name)?|account|host(?:name)?|server|machine)(?: named| called)? (\w+)",
    )
]
# What follows "user" or "host" in ordinary prose, and terms that only look like names.
_NOT_NAMES = re.compile(
    r"(?i)e\.g|i\.e|base64|log4j|log4shell|ipv[46]|utf-?(?:8|16)|md5|sha-?(?:1|256)|c2|[23]fa|\d"
    r"|\w+(?:ed|ing|ly|tion|ity)|a|an|and|or|the|is|was|were|are|has|had|have|to|for|from|in|on|by|of|at"
    r"|as|with|that|this|which|who|whose|it|its|itself|may|might|can|could|did|does|should|would|will"
    r"|not|after|before|then|but|if|via|ran|runs|made|sent|got|took|tries|agents?|inputs?|data|names?"
    r"|accounts?|logs?|logins?|errors?|side|access|credentials|passwords?|requests?|responses?|files?"
    r"|table|owner|header|process|system|compromise|takeover|privileges|rights|sessions?|ids?|user"
)


def is_grounded(prose: str, evidence: Iterable[str], techniques: Collection[str]) -> bool:
    """`techniques` are the ATT&CK ids known to exist."""
    known = _plain(" ".join(layer for text in evidence for layer in layers(text)))
    if not all(each in techniques for each in _TECHNIQUE.findall(prose)):
        return False
    prose = _TECHNIQUE.sub("", prose)
    names = {
        name for claim in _CLAIMS for name in claim.findall(prose) if not _NOT_NAMES.fullmatch(name)
    }
    return all(
        # Whole, so that 10.0.0.1 is not found inside 10.0.0.15.
        re.search(rf"(?<![a-z0-9]){re.escape(_plain(name).strip('.,'))}(?![a-z0-9])", known)
        for name in names
    )


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("+", " ").replace("\\\\", "\\").split())
