"""Evidence: is this finding real?"""

import streamlit as st

from codeoptix_core.dashboard.evidence import detail, filters, queue, timeline, triage
from codeoptix_core.dashboard.widgets import first_run, layout
from codeoptix_core.dashboard.widgets.navigation import Page, link, selected_number
from codeoptix_core.dashboard.widgets.picker import chosen_submission, submission_picker
from codeoptix_core.dashboard.widgets.stored_source import StoredSource
from codeoptix_core.store import conduct, open_store, summaries

store = open_store()
toolbar = layout.header(Page.EVIDENCE)
summary = chosen_submission(store)
if summary is None and not summaries.totals(store).submissions:
    first_run.invite(store, "This page shows each finding beside the lines that it is about.")
    st.stop()

logs = conduct.log_paths(store, summary.id) if summary else []
is_timeline = bool(logs) and st.query_params.get("view") == timeline.VIEW
with toolbar:
    submission_picker(store, summary, clearable=True)
    if summary:
        link(Page.SUBMISSION, "Verdict", submission=summary.id)
    if summary and is_timeline:
        link(Page.EVIDENCE, "Findings", submission=summary.id)
    elif summary and logs:
        timeline.link_to("Timeline", summary.id, logs[0])

if summary and is_timeline:
    timeline.show(store, summary.id, logs)
    st.stop()

where = filters.choose(store, summary)
if summary and (path := st.query_params.get("file")):
    StoredSource(store, summary.id).show(path, selected_number("line"), height=620)
elif listed := queue.load(store, where):
    left, right = st.columns([1, 2])
    with left:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            queue.stepper(listed)
            triage.in_bulk(store, where, listed)
        queue.show(listed, named=summary is None)
    with right:
        detail.heading(listed.current)
        queue.places(listed)
        triage.singly(store, listed)
        if not timeline.show_finding(store, listed.current):
            detail.code(store, listed.current)
        detail.guidance(listed.current.finding)
else:
    filters.nothing_matches(store, summary, where)
