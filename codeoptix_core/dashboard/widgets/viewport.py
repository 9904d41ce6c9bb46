"""Whether the window is as narrow as a phone's. Only the browser knows, so it is asked."""

import streamlit as st

from codeoptix_core.dashboard.widgets import components

_IS_NARROW = "is-narrow"


def is_narrow() -> bool:
    return bool(st.session_state.get(_IS_NARROW))


def watch() -> None:
    """Have the browser run the page again whenever `is_narrow` is wrong."""

    def remember() -> None:
        st.session_state[_IS_NARROW] = st.session_state["viewport"]["narrow"]

    components.mount("viewport", data=is_narrow(), key="viewport", on_narrow_change=remember)
