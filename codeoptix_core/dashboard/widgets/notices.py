"""Messages that outlive the rerun which follows an action."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from codeoptix_core.dashboard.widgets import layout
from codeoptix_core.model.errors import InputError


@contextmanager
def attempt(success: str | None = None) -> Iterator[None]:
    """Do something, and have the next run say how it went. `success` is Markdown."""
    try:
        yield
    except InputError as error:
        st.session_state["notice-failure"] = str(error)
    else:
        st.session_state["notice-success"] = success


def show() -> None:
    if failure := st.session_state.pop("notice-failure", None):
        layout.problem("That did not go through", failure)
    if success := st.session_state.pop("notice-success", None):
        st.toast(success, icon=":material/check:")
