"""Jinja templates, which users may override. Each kind escapes every value in its own way."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from logwarden.core.display import counted, listed, printable, shorten
from logwarden.core.errors import UsageError
from logwarden.core.settings import TEMPLATES

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#!@$]|:(?=//)|(?<=www)\.")
# Chat services have no common way to escape, so look-alikes replace what mentions or links.
_CHAT = str.maketrans({"@": "\uff20", "<": "\u2039", ">": "\u203a", "[": "(", "]": ")", "`": "'"})
_LINK = re.compile(r":(?=//)|(?<=www)\.")


def render(name: str, overrides: Path | None, **values: object) -> str:
    try:
        return _environment(Path(name).suffix, overrides).get_template(name).render(values)
    except Exception as error:  # a template's expressions can fail in any way
        if overrides is None:
            raise
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        place = getattr(error, "filename", None) or f"{name} in {overrides}"
        raise UsageError(f"Cannot render {place}{line}: {error}") from error


def _as_html_text(value: object) -> object:
    return printable(value) if type(value) is str else value


def _as_markdown_text(value: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(str(value)))


def _as_chat_text(value: object) -> str:
    return _LINK.sub(r"(\g<0>)", printable(str(value)).translate(_CHAT))


_ESCAPES: dict[str, Callable[[object], object]] = {
    ".html": _as_html_text,
    ".md": _as_markdown_text,
    ".txt": _as_chat_text,
}


@cache
def _environment(suffix: str, overrides: Path | None) -> ImmutableSandboxedEnvironment:
    environment = ImmutableSandboxedEnvironment(
        loader=FileSystemLoader(
            [folder for folder in (overrides, TEMPLATES) if folder], "utf-8-sig"
        ),
        autoescape=suffix == ".html",
        finalize=_ESCAPES[suffix],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=overrides is not None,
    )
    environment.filters |= {"counted": counted, "listed": listed, "shorten": shorten}
    environment.filters |= {"when": _when, "until": _until}
    return environment


def _when(iso: str) -> str:
    return f"{iso[:10]} {iso[11:19]}"


def _until(start: str, end: str) -> str:
    first, last = _when(start), _when(end)
    return f"{first} UTC" if first == last else f"{first} to {last.removeprefix(first[:11])} UTC"
