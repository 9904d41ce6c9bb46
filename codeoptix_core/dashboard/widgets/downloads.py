"""Reports to download. None is made until its button is pressed."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from codeoptix_core.reports.formats import FORMATS, Format
from codeoptix_core.store import Store, submissions


def file_name(name: str, report: Format) -> str:
    stem = re.sub(r"\W+", "-", name).strip("-")[:80] or "submission"
    return f"{stem}{report.suffix}"


def downloads(store: Store, name: str, ids: Callable[[], Iterable[int]]) -> None:
    def render(report: Format, with_dismissed: bool) -> str:
        reviews = [submissions.load_review(store, each) for each in ids()]
        return report.render(reviews, with_dismissed=with_dismissed)

    def offer(report: Format, label: str, with_dismissed: bool = False) -> None:
        st.download_button(
            label,
            partial(render, report, with_dismissed),
            file_name=file_name(name, report),
            mime=report.media_type,
            on_click="ignore",
            type="tertiary",
        )

    with st.popover("Download", icon=":material/download:"):
        for report in FORMATS.values():
            offer(report, report.label)
        st.caption("GitHub shows a dismissed finding as open, so SARIF omits it.", width=220)
        offer(FORMATS["sarif"], "Download it with those too", with_dismissed=True)
