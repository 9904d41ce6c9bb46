"""What a page shows while the store is empty."""

import streamlit as st

from codeoptix_core.dashboard.widgets import layout, notices
from codeoptix_core.dashboard.widgets.navigation import Page, go
from codeoptix_core.jobs import start_samples
from codeoptix_core.store import Store, jobs


def invite(store: Store, explanation: str) -> None:
    """Say what the page will show, and offer the two ways to fill it."""
    if any(job.state is jobs.JobState.RUNNING for job in jobs.recent(store)):
        waiting = "The results will appear here. Scoring goes on if you leave or close this page."
        with layout.empty_state("Scoring is under way", waiting, icon="hourglass_top"):
            return
    with layout.empty_state("Nothing to review yet", explanation):
        if st.button("Load the samples", type="primary", icon=":material/science:"):
            with notices.attempt():
                start_samples(store)
            st.rerun()
        if st.button("Upload an agent's work", icon=Page.UPLOAD.icon):
            go(Page.UPLOAD)
