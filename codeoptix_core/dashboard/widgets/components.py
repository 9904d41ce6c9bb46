"""Browser-side widgets, each a script and a style sheet in assets/."""

from pathlib import Path
from typing import Any

import streamlit as st

ASSETS = Path(__file__).with_name("assets")


def mount(name: str, **options: Any) -> Any:
    """Draw a widget. It is registered each time, as each new runtime starts with none."""
    component = st.components.v2.component(
        name,
        html='<div id="root"></div>',
        js=_read("common.js") + _read(f"{name}.js"),
        css=_read(f"{name}.css"),
    )
    return component(**options)


def _read(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")
