"""The parts that give every page the same shape."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeoptix_core.dashboard.widgets import text
from codeoptix_core.dashboard.widgets.navigation import Page


def header(page: Page) -> DeltaGenerator:
    """Draw the page's title, and return the space to its right for the page's own controls."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.title(page.title, anchor=False, width="content")
            st.caption(page.question, width="content")
        return st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", width="content"
        )


@contextmanager
def empty_state(
    title: str, explanation: str, icon: str = "inbox", detail: str = ""
) -> Iterator[None]:
    """Say why there is nothing to show. The block draws the buttons or links that lead on.

    The explanation is Markdown, and the detail is literal.
    """
    with st.container(border=True, horizontal_alignment="center"):
        st.space("small")
        st.title(f":primary[:material/{icon}:]", anchor=False, text_alignment="center")
        st.subheader(title, anchor=False, text_alignment="center")
        st.markdown(explanation, width=560, text_alignment="center")
        if detail:
            st.text(detail, width=560, text_alignment="center")
        with st.container(
            horizontal=True, horizontal_alignment="center", vertical_alignment="center"
        ):
            yield
        st.space("medium")


def problem(title: str, message: str) -> None:
    """Show an error whose message quotes the user's input, such as an InputError's."""
    with st.container(border=True, gap="xsmall"):
        st.markdown(f":red[:material/error: **{title}**]")
        text.message(message)
