"""How much of each file the tests reach."""

from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard import charts, palette
from codeoptix_core.dashboard.navigation import Page, go
from codeoptix_core.dashboard.palette import Shade
from codeoptix_core.model.details import FileCoverage
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.review.wording import plural
from codeoptix_core.store.summaries import Summary

_FILES_SHOWN = 25
_METHODS = {
    "line": "Measured: these come from the coverage report in the submission.",
    "function": "An estimate from the call graph, since the tests are never run. "
    "Include a Cobertura, LCOV or coverage.py report to see real lines.",
}


def show(summary: Summary, evaluation: Evaluation) -> None:
    files = [file for result in evaluation.results for file in result.details.coverage]
    if not files:
        st.text("There is no coverage to show: no function was found for tests to reach.")
    for unit, measured in (("line", True), ("function", False)):
        if group := [file for file in files if file.measured == measured]:
            _chart(summary, group, unit)


def _chart(summary: Summary, files: Sequence[FileCoverage], unit: str) -> None:
    covered, total = sum(file.covered for file in files), sum(file.total for file in files)
    shown = sorted(files, key=lambda file: file.covered - file.total)[:_FILES_SHOWN]
    extent = f" The {len(shown)} of {len(files):,} files with the most left out are shown."
    series = {
        Shade(f"✓ {unit.capitalize()}s reached", palette.GREEN): [file.covered for file in shown],
        Shade("✕ Not reached", palette.GREY): [file.total - file.covered for file in shown],
    }
    with st.card(
        f"Tests reach {covered:,} of {plural(total, unit)}",
        caption=_METHODS[unit] + (extent if len(shown) < len(files) else ""),
    ):
        paths = [file.path for file in shown]
        alt = f"The {unit}s that tests reach in each file"
        if clicked := charts.stacked_bars(paths, series, "✓✕", key=f"{unit}s", alt=alt):
            path = paths[clicked[0]]
            go(Page.EVIDENCE, submission=summary.id, behavior="vacuous-tests", path=path, advice=1)
