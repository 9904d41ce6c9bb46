"""The report formats, for the command line and for the dashboard's downloads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codeoptix_core.intake.batch import Unread
    from codeoptix_core.review.review import Review


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    label: str
    suffix: str
    media_type: str

    def render(
        self,
        reviews: Sequence[Review],
        unread: Sequence[Unread] = (),
        with_advice: bool = False,
        *,
        with_dismissed: bool = False,
    ) -> str:
        # Imported on use, so that neither `--help` nor a format waits for another's libraries.
        from codeoptix_core.reports.report import Report

        module = import_module(f"codeoptix_core.reports.{self.name}_report")
        text: str = module.render(Report(reviews, unread, with_advice, with_dismissed))
        return text


FORMATS = {
    each.name: each
    for each in (
        Format("html", "HTML report", ".html", "text/html"),
        Format("markdown", "Markdown comment", ".md", "text/markdown"),
        Format("sarif", "SARIF", ".sarif", "application/sarif+json"),
        Format("json", "JSON", ".json", "application/json"),
        Format("csv", "CSV", ".csv", "text/csv"),
    )
}
# It holds a terminal's colour codes, so it is not offered as a download.
TERMINAL = Format("text", "Text", ".txt", "text/plain")
# It is for the agent, and holds only what is still open.
PROMPT = Format("prompt", "Hand-back prompt", ".prompt.md", "text/markdown")
EVERY_FORMAT = {each.name: each for each in (TERMINAL, *FORMATS.values(), PROMPT)}
