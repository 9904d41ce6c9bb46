"""What surrounds every page."""

from pathlib import Path

import streamlit as st

from codeoptix_core.dashboard.auth import sign_in
from codeoptix_core.dashboard.frame import job_status
from codeoptix_core.dashboard.widgets import layout, notices, viewport
from codeoptix_core.dashboard.widgets.components import ASSETS
from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.model.errors import InputError
from codeoptix_core.store import open_store

_LOGO = ASSETS / "logo.svg"


def run(root: Path) -> None:
    """Draw the menu and the chosen page. `root` is the folder that holds pages/."""
    st.set_page_config(page_icon=_LOGO, layout="wide")
    sign_in.require()
    st.html(ASSETS / "shell.html", unsafe_allow_javascript=True)
    viewport.watch()
    st.logo(str(_LOGO), size="large")
    menu = [
        st.Page(root / page.file, title=page.title, icon=page.icon)
        for page in Page
        if (root / page.file).exists()
    ]
    page = st.navigation(menu + sign_in.menu(), position="top")
    try:
        # One slot whatever it holds, so that a notice does not move, and so redraw, the page.
        with st.container():
            notices.show()
            job_status.show(open_store())
        page.run()
    except InputError as error:
        layout.problem("This page cannot be shown", str(error))
