"""What surrounds every page."""

from pathlib import Path

import streamlit as st

from codeoptix_core.dashboard import sign_in
from codeoptix_core.dashboard.navigation import Page

_LOGO = Path(__file__).with_name("assets") / "logo.svg"


def run(root: Path) -> None:
    """Draw the menu and the chosen page. `root` is the folder that holds pages/."""
    st.set_page_config(page_icon=_LOGO, layout="wide")
    sign_in.require()
    st.logo(str(_LOGO), size="large")
    menu = [
        st.Page(root / page.file, title=page.title, icon=page.icon)
        for page in Page
        if (root / page.file).exists()
    ]
    st.navigation(menu, position="top").run()
