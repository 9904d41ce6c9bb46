"""Which submission a page is about. The choice follows the reviewer from page to page."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard.widgets import layout
from codeoptix_core.dashboard.widgets.navigation import Page, link, select, selected_number
from codeoptix_core.store import NotFound, Store, summaries
from codeoptix_core.store.summaries import Order, Summary

_LISTED = 200
_LAST_SEEN = "last-submission"


def full_name(summary: Summary) -> str:
    """Add what tells an agent's submissions apart, unless the name says it already."""
    extras = (part for part in (summary.task, summary.profile) if part and part not in summary.name)
    return marked(" · ".join([summary.name, *extras]), summary)


def marked(name: str, summary: Summary) -> str:
    """Tell a change from a whole project, since its scores are only those of what it brought."""
    return f"{name} (change)" if summary.is_change else name


def row_names(listed: Sequence[Summary]) -> list[str]:
    """Full names, with the id where two are the same."""
    uses = Counter(map(full_name, listed))
    return [
        numbered(summary) if uses[full_name(summary)] > 1 else full_name(summary)
        for summary in listed
    ]


def numbered(summary: Summary) -> str:
    return f"{full_name(summary)} #{summary.id}"


def chosen_submission(store: Store) -> Summary | None:
    """The one in the URL or, on arriving from the menu, the one seen last."""
    if not st.query_params:
        select(submission=st.session_state.get(_LAST_SEEN))
    wanted = selected_number("submission")
    forget()
    if wanted is None:
        return None
    summary = linked(store, wanted)
    st.session_state[_LAST_SEEN] = summary.id
    return summary


def linked(store: Store, submission_id: int) -> Summary:
    """The submission that a link names. If it is gone, the page says so and shows no other."""
    try:
        return summaries.get(store, submission_id)
    except NotFound as error:
        with layout.empty_state("Submission not found", str(error), icon="search_off"):
            link(Page.OVERVIEW, "Back to the overview")
        st.stop()


def forget() -> None:
    st.session_state.pop(_LAST_SEEN, None)


def submission_picker(store: Store, current: Summary | None, *, clearable: bool = False) -> None:
    newest = summaries.page(store, order=Order.NEWEST, limit=_LISTED)
    listed = [*newest, current] if current else newest
    names = {summary.id: numbered(summary) for summary in listed}
    st.session_state["picked-submission"] = current.id if current else None
    st.selectbox(
        "Submission",
        list(names),
        index=None if clearable else 0,
        format_func=names.__getitem__,
        placeholder="All submissions",
        label_visibility="collapsed",
        width=340,
        key="picked-submission",
        on_change=_switch,
    )
    if len(newest) == _LISTED:
        link(Page.OVERVIEW, "Search older")


def _switch() -> None:
    forget()
    select(**dict.fromkeys(st.query_params) | {"submission": st.session_state["picked-submission"]})
