"""The open tab and the clicked cell, both kept in the URL."""

from enum import StrEnum

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


class View(StrEnum):
    COVERAGE = "coverage"
    SCORES = "scores"
    MATCHES = "matches"


_LABELS = {View.COVERAGE: "Coverage", View.SCORES: "Scores by profile", View.MATCHES: "Matches"}
_VIEWS = {label: view for view, label in _LABELS.items()}
_TABS_KEY = "profiles-view"


def view_tabs() -> tuple[View, DeltaGenerator]:
    """Draw the tabs, and return the open one. The others stay empty, and so cost nothing."""
    view = next((view for view in View if view == st.query_params.get("view")), View.COVERAGE)
    st.session_state[_TABS_KEY] = _LABELS[view]
    tabs = st.tabs(list(_VIEWS), key=_TABS_KEY, on_change=_open_clicked_tab)
    return view, tabs[list(View).index(view)]


def fresh(clicked: tuple[int, int] | None, key: str) -> tuple[int, int] | None:
    """Pass a chart's click on once. Streamlit repeats it on every rerun, even over new rows."""
    seen = st.session_state.get(f"{key}-seen")
    st.session_state[f"{key}-seen"] = clicked
    return clicked if clicked != seen else None


def _open_clicked_tab() -> None:
    st.query_params.from_dict({"view": _VIEWS[st.session_state[_TABS_KEY]]})
