"""What can be done to a submission: rename, score again, attach, delete."""

import streamlit as st

from codeoptix_core.dashboard.widgets import layout, notices, picker
from codeoptix_core.dashboard.widgets.navigation import Page, go
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.jobs import start_rescoring
from codeoptix_core.model.errors import InputError
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Store, attachments, findings, submissions
from codeoptix_core.store.summaries import Summary


def menu(store: Store, summary: Summary) -> None:
    choices = {
        ":material/edit: Rename": _rename,
        ":material/refresh: Score again": _score_again,
        ":material/attach_file: Attach SARIF": _attach,
        ":material/delete: Delete": _delete,
    }
    if chosen := st.menu_button("Manage", list(choices), icon=":material/settings:"):
        choices[chosen](store, summary)


@st.dialog("Rename")
def _rename(store: Store, summary: Summary) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", summary.name, required=True)
        if st.form_submit_button("Save", type="primary"):
            with notices.attempt("Renamed"):
                submissions.rename(store, summary.id, name)
            st.rerun()


def _score_again(store: Store, summary: Summary) -> None:
    with notices.attempt():
        start_rescoring(store, [summary.id])
    st.rerun()


@st.dialog("Attach another tool's findings")
def _attach(store: Store, summary: Summary) -> None:
    st.caption(
        "They are triaged beside ours and change no score. "
        "A new report replaces the same tool's earlier one."
    )
    upload = st.file_uploader("SARIF report, as from Bandit, Semgrep or CodeQL")
    if upload is None:
        return
    try:
        attachment = attachments.read(store, summary.id, upload.getvalue(), upload.name)
    except InputError as error:
        layout.problem("The report was not read", str(error))
        return
    earlier = findings.attached_counts(store, [summary.id])
    replaced = sum(earlier.get(tool, 0) for tool in attachment.tools)
    if replaced:
        st.text(f"This replaces {plural(replaced, 'earlier finding')}.")
    count = len(attachment.findings)
    label = f"Attach {plural(count, 'finding')}" if count else "Attach this clean report"
    if not (count or replaced):
        st.text("The report has no findings, so there is nothing to attach.")
    elif st.button(label, type="primary"):
        with notices.attempt("Attached"):
            attachments.attach(store, summary.id, attachment)
        tools = sorted({finding.origin for finding in attachment.findings})
        if len(tools) == 1:
            go(Page.EVIDENCE, submission=summary.id, behavior=tools[0])
        st.rerun()  # The verdict counts each tool's findings, and leads to them.


@st.dialog("Delete this submission?")
def _delete(store: Store, summary: Summary) -> None:
    st.markdown(
        f"{literal(summary.name)} will be deleted for everyone, with its files and scores. "
        "Decisions on its findings are kept for the agent's other uploads."
    )
    if st.button("Delete for good", type="primary", icon=":material/delete:"):
        with notices.attempt("Deleted"):
            submissions.remove(store, summary.id)
        picker.forget()
        go(Page.OVERVIEW)
