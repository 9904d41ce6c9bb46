"""What can be done to all the submissions that the filters match."""

import streamlit as st

from codeoptix_core.dashboard.widgets import notices, picker
from codeoptix_core.dashboard.widgets.downloads import downloads
from codeoptix_core.jobs import start_rescoring
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Store, submissions, summaries
from codeoptix_core.store.summaries import SubmissionFilter

_SCORE_AGAIN = ":material/refresh: Score these again"
_DELETE = ":material/delete: Delete these"


def actions(store: Store, where: SubmissionFilter) -> None:
    downloads(store, "submissions", lambda: summaries.all_ids(store, where))
    chosen = st.menu_button("Manage", [_SCORE_AGAIN, _DELETE], icon=":material/settings:")
    ids = summaries.all_ids(store, where) if chosen else []
    if ids and chosen == _DELETE:
        _delete(store, ids)
    elif ids:
        with notices.attempt():
            start_rescoring(store, ids)
        st.rerun()


@st.dialog("Delete these submissions?")
def _delete(store: Store, ids: list[int]) -> None:
    count = plural(len(ids), "submission")
    st.markdown(
        f"**{count}** will be deleted for everyone: all that match the filters, on every page. "
        "Decisions on their findings are kept for the agents' other uploads."
    )
    if st.button(f"Delete {count} for good", type="primary", icon=":material/delete:"):
        with notices.attempt("Deleted"):
            submissions.remove(store, *ids)
        picker.forget()
        st.rerun()
