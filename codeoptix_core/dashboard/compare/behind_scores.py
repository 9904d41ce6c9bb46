"""The tests and plan items that several submissions' scores rest on."""

from collections.abc import Mapping

import streamlit as st

from codeoptix_core.dashboard.compare.score_charts import Named
from codeoptix_core.dashboard.widgets import charts, palette
from codeoptix_core.dashboard.widgets.charts import Cell
from codeoptix_core.dashboard.widgets.navigation import Page, go
from codeoptix_core.dashboard.widgets.palette import Shade
from codeoptix_core.review.substance import Share, Substance

_PLAIN = Shade("", palette.MIST)
# Each row's field, and the tab of the Submission page that lists it.
_ROWS = {
    "Tests that are effective": ("effective_tests", "tests"),
    "Code that tests reach": ("reached", "coverage"),
    "Plan items that could be checked": ("plan_checked", "plan"),
    "Of those, found in the code": ("plan_found", "plan"),
}
_ADVICE = "Advice, which is not scored"


def show(shown: Named, substance: Mapping[int, Substance]) -> None:
    listed, rows = list(shown.values()), list(_ROWS.values())
    cells = {}
    for column, summary in enumerate(listed):
        for row, (field, _) in enumerate(rows):
            share: Share = getattr(substance[summary.id], field)
            text = f"{share.part:,} of {share.whole:,}" if share.whole else "none"
            cells[row, column] = Cell(text, _PLAIN)
        cells[len(rows), column] = Cell(f"{summary.advice:,}", _PLAIN)
    caption = "Equal scores can rest on very different work. Click a figure to see it."
    with st.card("Behind the scores", caption=caption):
        alt = "Each submission's tests, coverage, plan items and advice"
        names = [*_ROWS, _ADVICE]
        clicked = charts.heatmap(names, list(shown), cells, key="behind", alt=alt, legend=())
    if clicked:
        row, submission = clicked[0], listed[clicked[1]].id
        if row == len(rows):
            go(Page.EVIDENCE, submission=submission, advice=1)
        go(Page.SUBMISSION, submission=submission, tab=rows[row][1])
