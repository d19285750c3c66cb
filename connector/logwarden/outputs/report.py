"""Reports, rendered from incident documents with Jinja."""

import re
from collections import Counter
from functools import cache
from typing import Literal

from jinja2 import FileSystemLoader, StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment

from logwarden.bundled import TEMPLATES
from logwarden.records import Document
from logwarden.text.display import counted, listed, printable

Format = Literal["html", "md"]

MAX_INCIDENTS = 200

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!@$]|:(?=//)|(?<=www)\.")


class Overview:
    """The riskiest incidents in full, and all of them in totals."""

    def __init__(self) -> None:
        self._incidents: list[Document] = []
        self.by_severity: Counter[str] = Counter()
        self.alerts = 0

    def add(self, incident: Document) -> None:
        self.by_severity[incident["logwarden"]["severity"]] += 1
        self.alerts += incident["logwarden"]["alert_count"]
        self._incidents.append(incident)
        if len(self._incidents) > 2 * MAX_INCIDENTS:
            self._incidents = self.riskiest

    @property
    def riskiest(self) -> list[Document]:
        def rank(incident: Document) -> tuple[float, str, str]:
            event = incident["event"]
            return -event["risk_score"], event["start"], event["id"]

        return sorted(self._incidents, key=rank)[:MAX_INCIDENTS]

    @property
    def total(self) -> int:
        return self.by_severity.total()


def render_report(overview: Overview, format: Format, note: str = "") -> str:
    return _template(f"report.{format}").render(overview=overview, note=note)


def incident_text(incident: Document) -> str:
    return _template("incident.md").render(incident=incident)


@cache
def _template(name: str) -> Template:
    is_html = name.endswith(".html")
    environment = SandboxedEnvironment(
        loader=FileSystemLoader(TEMPLATES / "reports"),
        autoescape=is_html,
        finalize=_as_html_text if is_html else _as_markdown_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"counted": counted, "listed": listed, "when": _when}
    return environment.get_template(name)


def _as_html_text(value: object) -> object:
    return printable(value) if type(value) is str else value


def _as_markdown_text(value: object) -> str:
    """Every value is escaped, so that a template cannot forget to."""
    return _MARKUP.sub(r"\\\g<0>", printable(str(value)))


def _when(iso: str) -> str:
    return f"{iso[:10]} {iso[11:19]}"
