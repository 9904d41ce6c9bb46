"""Wording, and keeping users' text literal where Streamlit reads Markdown and plotly reads HTML.

`st.text`, `st.code`, dataframe cells and selectbox options are literal already. Nearly every other
element, labels and alerts included, needs `literal`.
"""

import html
import re
import textwrap

import streamlit as st

from codeoptix_core.model.severity import SEVERITY_MARKS, Severity
from codeoptix_core.reports.literal import message_html, message_parts

_CODE_STYLE = "padding: 0.1em 0.3em; color: inherit; background: #8882; font-size: 0.85em"
_BADGE_COLOURS = {
    Severity.LOW: "blue",
    Severity.MEDIUM: "yellow",
    Severity.HIGH: "orange",
    Severity.CRITICAL: "red",
}


def literal(text: str) -> str:
    """Make text safe inside Markdown. Only a code span does it: backslashes are not enough."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    # Streamlit rewrites its icon prefix even in a code span. A word joiner is invisible.
    one_line = " ".join(text.split()).replace(":material/", ":\N{WORD JOINER}material/")
    return f"{fence} {one_line} {fence}"


def message(text: str) -> None:
    """Show one of our messages. What it puts in backticks is code, and nothing else is markup."""
    if len(message_parts(text)) == 1:
        st.text(text, width="stretch")
        return
    style = "white-space: pre-wrap; overflow-wrap: anywhere"
    st.html(f'<div style="{style}">{message_html(text, _CODE_STYLE)}</div>')


def chart_text(text: str) -> str:
    """Make text safe as a plotly tick, legend entry or title."""
    return html.escape(text, quote=False)


def hover_text(*lines: str) -> str:
    """Make lines safe as a trace's `hovertext`, which plotly does not wrap."""
    return "<br>".join(chart_text(part) for line in lines for part in textwrap.wrap(line, 70))


def shorten(text: str, width: int = 36) -> str:
    """Cut out the middle, since names and paths tend to differ at their ends."""
    half = (width - 1) // 2
    return text if len(text) <= width else f"{text[:half]}…{text[-half:]}"


def severity_label(severity: Severity) -> str:
    return f"{SEVERITY_MARKS[severity]} {severity.capitalize()}"


def severity_badge(severity: Severity) -> str:
    return f":{_BADGE_COLOURS[severity]}-badge[{severity_label(severity)}]"


def cwe_link(number: int) -> str:
    return f":small[[CWE-{number}](https://cwe.mitre.org/data/definitions/{number}.html)]"
