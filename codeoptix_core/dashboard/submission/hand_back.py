"""The prompt that sends a submission's open findings back to its agent."""

import streamlit as st

from codeoptix_core.dashboard.widgets.downloads import file_name
from codeoptix_core.reports.formats import PROMPT
from codeoptix_core.reports.prompt_report import NOTHING_OPEN
from codeoptix_core.store import Store, submissions
from codeoptix_core.store.summaries import Summary

_LONGEST_SHOWN = 200_000
_HEIGHT = 440


def button(store: Store, summary: Summary) -> None:
    if st.button("Hand back", icon=":material/reply:"):
        _dialog(store, summary)


@st.dialog("What to tell the agent", width="large")
def _dialog(store: Store, summary: Summary) -> None:
    prompt = PROMPT.render([submissions.load_review(store, summary.id)])
    if prompt.strip() == NOTHING_OPEN:
        st.text("No finding is open, and all of the code was read. There is nothing to hand back.")
        return
    if len(prompt) > _LONGEST_SHOWN:
        st.text("The prompt is too long to show here.")
    else:
        st.caption(
            "Point at the text for a button that copies it. It leaves out what you dismissed."
        )
        st.code(prompt, language=None, wrap_lines=True, height=_HEIGHT)
    st.download_button(
        "Download the prompt",
        prompt,
        file_name=file_name(summary.name, PROMPT),
        mime=PROMPT.media_type,
        on_click="ignore",
        icon=":material/download:",
    )
