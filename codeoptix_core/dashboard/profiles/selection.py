"""The open tab and the clicked cell, both kept in the URL."""

from enum import StrEnum
from typing import NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeoptix_core.dashboard.widgets.navigation import Selection, select


class View(StrEnum):
    COVERAGE = "coverage"
    OBSERVED = "observed"
    SCORES = "scores"
    MATCHES = "matches"


_LABELS = {
    View.COVERAGE: "Coverage",
    View.OBSERVED: "Observed",
    View.SCORES: "Scores by profile",
    View.MATCHES: "Matches",
}
_VIEWS = {label: view for view, label in _LABELS.items()}
_TABS_KEY = "profiles-view"


def view_tabs() -> tuple[View, DeltaGenerator]:
    """Draw the tabs, and return the open one. The others stay empty, and so cost nothing."""
    view = next((view for view in View if view == st.query_params.get("view")), View.COVERAGE)
    st.session_state[_TABS_KEY] = _LABELS[view]
    tabs = st.tabs(list(_VIEWS), key=_TABS_KEY, on_change=_open_clicked_tab)
    return view, tabs[list(View).index(view)]


def choose(**selection: Selection) -> NoReturn:
    """Act on a chart's click, by putting what it chose in the URL."""
    select(**selection)
    st.rerun()


def close_dialog() -> None:
    select(agent=None, profile=None, trial=None, run=None)


def _open_clicked_tab() -> None:
    st.query_params.from_dict({"view": _VIEWS[st.session_state[_TABS_KEY]]})
