"""Reports for people: HTML, Markdown and PDF."""

from pathlib import Path

from logwarden.errors import UsageError, needing_extra
from logwarden.outputs.attack import TACTICS
from logwarden.outputs.rendering import render
from logwarden.outputs.reports.graph import graph_of
from logwarden.outputs.reports.overview import Overview
from logwarden.records import Document

_HELPERS = {"graph_of": graph_of, "tactics": [name for _, name in TACTICS.values()]}


def page(
    overview: Overview, extension: str, overrides: Path | None, note: str = "", not_read: str = ""
) -> str:
    return render(
        f"reports/report.{extension}",
        overrides,
        overview=overview,
        note=note,
        not_read=not_read,
        **_HELPERS,
    )


def incident_text(incident: Document) -> str:
    """Never from a user's template, whose mistake would then hold up the incident itself."""
    return render("reports/incident.md", None, incident=incident)


def as_pdf(html: str) -> bytes:
    try:
        with needing_extra("pdf", "A PDF"):
            from weasyprint import HTML
            from weasyprint.urls import URLFetcher
    except OSError as error:
        raise UsageError(f"A PDF needs the Pango library: {error}") from error
    pdf: bytes = HTML(string=html, url_fetcher=URLFetcher(allowed_protocols=["data"])).write_pdf()
    return pdf
