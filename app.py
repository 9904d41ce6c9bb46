"""The dashboard's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from codeoptix_core.dashboard.auth import sign_in
from codeoptix_core.dashboard.frame import shell


def main() -> None:
    shell.run(Path(__file__).parent)


# Given a function, Streamlit ignores the pages/ folder. Given a script, it would serve a deep link
# to a fresh server straight from that folder, past the shell and its sign-in.
app = st.App(main, middleware=[Middleware(sign_in.guard)])

if st.runtime.exists():
    main()  # Streamlit's AppTest runs this file as a script, where a server imports it.
