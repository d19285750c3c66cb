"""Text that is made of named values: key=value, ArcSight's CEF and QRadar's LEEF."""

import re

from logwarden.core.records import Fields

_PAIR = re.compile(
    r"""(?<![^\s,;|\[(])([A-Za-z_@][\w.@-]*+)="""
    r"""(?:"((?:[^"\\]++|\\.)*+)"|'([^']*+)'(?![^\s,;])|((?:[^\s|]++|\|(?![\w.-]++=))*+))"""
)
_CELL = r"((?:[^|\\]++|\\.)*+)\|"
_CEF = re.compile(rf"CEF: ?\d\|{_CELL * 6}")
_CEF_KEY = re.compile(r"(?<!\S)([\w.]++)=")
_LEEF = re.compile(rf"LEEF: ?[12](?:\.0)?\|{_CELL * 4}(?:(?:0?x([\da-fA-F]{{2}})|([^\w|])|)\|)?")
_ESCAPED = re.compile(r'\\([\\"=|])')


def _unescaped(value: str) -> str:
    return _ESCAPED.sub(r"\1", value) if "\\" in value else value


def _unambiguous(pairs: list[tuple[str, str]]) -> Fields:
    """A key with two values is left out, since a client may have written one of them."""
    values = dict(pairs)
    for key, value in pairs if len(values) < len(pairs) else ():
        if values.get(key) != value:
            values.pop(key, None)
    return values


def key_values(text: str) -> tuple[str, Fields]:
    """The text before the first pair, and the pairs."""
    if not (first := _PAIR.search(text)):
        return text, {}
    pairs = [
        (key, _unescaped(quoted) or single_quoted or bare.rstrip(",;]"))
        for key, quoted, single_quoted, bare in _PAIR.findall(text, first.start())
    ]
    return text[: first.start()], _unambiguous(pairs)


def cef(text: str) -> Fields | None:
    """CEF:0|Acme|Gate|1.0|100|Login failed|5|src=203.0.113.9 suser=ana msg=wrong password"""
    if not (header := _CEF.match(text)):
        return None
    _, *parts = _CEF_KEY.split(text[header.end() :])
    values = [_unescaped(value.strip()) for value in parts[1::2]]
    return _observer(header, header[5]) | _unambiguous(list(zip(parts[::2], values, strict=True)))


def leef(text: str) -> Fields | None:
    """LEEF:2.0|Acme|Gate|1.0|Login failed|^|src=203.0.113.9^usrName=ana"""
    if not (header := _LEEF.match(text)):
        return None
    delimiter = chr(int(header[5], 16)) if header[5] else header[6] or "\t"
    body = text[header.end() :].replace("#011", "\t")  # as rsyslog writes a tab
    if delimiter not in body and "|" not in body:
        return _observer(header, header[4]) | key_values(body)[1]
    cells = body.split(delimiter if delimiter in body else "|")
    return _observer(header, header[4]) | _unambiguous([it.partition("=")[::2] for it in cells])


def _observer(header: re.Match[str], event: str) -> Fields:
    return {"observer.vendor": header[1], "observer.product": header[2], "event_name": event}
