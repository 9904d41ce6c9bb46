"""The progress of background evaluations, shown above every page."""

from collections.abc import Callable

import streamlit as st

from codeoptix_core.dashboard.widgets import notices
from codeoptix_core.dashboard.widgets.text import literal, shorten
from codeoptix_core.jobs import run_again
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Store, StoreError, jobs
from codeoptix_core.store.jobs import Job, JobState

_POLL_SECONDS = 0.5


def show(store: Store) -> None:
    """Draw running jobs, and those that need attention."""
    recent = jobs.recent(store)
    running = [job.id for job in recent if job.state is JobState.RUNNING]
    if running:
        _progress(store, running)
    for job in recent:
        if job.state is not JobState.RUNNING and (job.state is not JobState.DONE or job.message):
            _trouble(store, job)


@st.fragment(run_every=_POLL_SECONDS)
def _progress(store: Store, job_ids: list[int]) -> None:
    try:
        running = [job for job in jobs.recent(store) if job.state is JobState.RUNNING]
    except StoreError:
        st.rerun()  # The page around this says what is wrong.
    if [job.id for job in running] != job_ids:
        st.rerun()  # The page around this has new results to show.
    for job in running:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.fraction, f"Scoring {literal(shorten(job.label, 60))}")
            _button(store, job, "Stop", jobs.stop)


def _trouble(store: Store, job: Job) -> None:
    fate = {
        JobState.INTERRUPTED: "was interrupted",
        JobState.STOPPED: "was stopped",
        JobState.FAILED: "failed",
        JobState.DONE: "is done, but met problems in its input",
    }[job.state]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            st.markdown(f":orange[:material/warning:] Scoring {literal(job.label)} {fate}.")
            if job.state is not JobState.DONE and job.size > 1:
                st.markdown(f"It stored **{job.stored:,} of {plural(job.size, 'submission')}**.")
            if job.message:
                st.text(job.message)
        again = "Resume" if job.stored else "Run again"
        if job.state is not JobState.DONE and st.button(again, key=f"run-again-{job.id}"):
            with notices.attempt():
                run_again(store, job.id)
            st.rerun()
        _button(store, job, "Dismiss", jobs.dismiss)


def _button(store: Store, job: Job, label: str, action: Callable[[Store, int], None]) -> None:
    def act() -> None:
        with notices.attempt():
            action(store, job.id)

    st.button(label, key=f"{label}-{job.id}", type="tertiary", on_click=act)
