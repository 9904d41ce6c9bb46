"""Reports to download. None is made until its button is pressed."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from codeoptix_core.reports.formats import FORMATS, Format
from codeoptix_core.store import Store, submissions


def downloads(store: Store, name: str, ids: Callable[[], Iterable[int]]) -> None:
    def render(report: Format) -> str:
        return report.render([submissions.load_review(store, each) for each in ids()])

    stem = re.sub(r"\W+", "-", name).strip("-")[:80] or "submission"
    with st.popover("Download", icon=":material/download:"):
        for report in FORMATS.values():
            st.download_button(
                report.label,
                partial(render, report),
                file_name=f"{stem}{report.suffix}",
                mime=report.media_type,
                on_click="ignore",
                type="tertiary",
            )
