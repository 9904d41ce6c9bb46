"""Every submission's scores and findings, a page at a time."""

import streamlit as st

from codeoptix_core.dashboard.overview import batch
from codeoptix_core.dashboard.widgets import controls, score_board
from codeoptix_core.dashboard.widgets.picker import row_names
from codeoptix_core.review.triage import Outcome
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Store, summaries
from codeoptix_core.store.summaries import Order, SubmissionFilter

_PAGE_SIZE = 20


def board(store: Store) -> None:
    where, order = _filters()
    total = summaries.totals(store, where).submissions
    if not total:
        st.info("No submission matches these filters.", icon=":material/search_off:")
        return
    offset = controls.page_offset(total, _PAGE_SIZE)
    shown = summaries.page(store, where, order=order, limit=_PAGE_SIZE, offset=offset)
    card = st.card(
        plural(total, "submission"),
        caption="Click a verdict to review it, or a score or bar to see its evidence.",
    )
    with card.header_extras, st.container(horizontal=True, gap="xsmall", width="content"):
        batch.actions(store, where)
    with card:
        score_board.show(store, shown, row_names(shown), key="scores")
        controls.pager(total, _PAGE_SIZE)


def _filters() -> tuple[SubmissionFilter, Order]:
    columns = st.columns([3, 1, 1, 1])
    with columns[0]:
        search = controls.search("Search", "Name, agent or task")
    with columns[1]:
        verdicts = {verdict.value: verdict.label for verdict in Verdict}
        verdict = controls.choice("Verdict after triage", "verdict", verdicts)
    with columns[2]:
        outcomes = {outcome.value: outcome.label.capitalize() for outcome in Outcome}
        outcome = controls.choice("Decision", "decision", outcomes)
    with columns[3]:
        orders = {"newest": "Newest first", "oldest": "Oldest first", "name": "By name"}
        order = controls.choice("Order", "order", orders, unset="Worst first")
    where = SubmissionFilter(
        search=search,
        reviewed_verdict=Verdict(verdict) if verdict else None,
        outcome=Outcome(outcome) if outcome else None,
    )
    return where, Order(order or Order.WORST)
