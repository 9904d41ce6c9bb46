"""Every submission's scores and findings, a page at a time."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import streamlit as st

from codeoptix_core.dashboard import charts, controls, palette
from codeoptix_core.dashboard.charts import Cell
from codeoptix_core.dashboard.navigation import Page, go
from codeoptix_core.dashboard.overview import batch
from codeoptix_core.dashboard.palette import Shade
from codeoptix_core.dashboard.picker import row_names
from codeoptix_core.model.severity import Severity
from codeoptix_core.review.triage import Outcome
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Store, summaries
from codeoptix_core.store.summaries import Order, Score, SubmissionFilter, Summary

_PAGE_SIZE = 20
# With no label, it stays out of the legend.
_VERDICT = Shade("", palette.MIST)
_NOT_RUN = Cell("not run", palette.NOT_APPLICABLE, "It was off when this was scored")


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
        _scores(shown)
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


def _scores(shown: Sequence[Summary]) -> None:
    behaviors = dict.fromkeys(score.behavior_name for each in shown for score in each.scores)
    columns = ["Verdict", *behaviors]
    cells = dict.fromkeys(product(range(len(shown)), range(len(columns))), _NOT_RUN)
    for row, summary in enumerate(shown):
        cells[row, 0] = _verdict_cell(summary)
        for score in summary.scores:
            cells[row, columns.index(score.behavior_name, 1)] = _score_cell(score)
    counts = [summary.counts for summary in shown]
    alt = "Each submission's verdict, its score for each behavior, and its findings by severity"
    if clicked := charts.scoreboard(
        row_names(shown), columns, cells, counts, key="scores", alt=alt
    ):
        row, column = clicked
        if isinstance(column, Severity):
            go(Page.EVIDENCE, submission=shown[row].id, severity=column)
        if column == 0:
            go(Page.SUBMISSION, submission=shown[row].id)
        go(Page.EVIDENCE, submission=shown[row].id, behavior=columns[column])


def _verdict_cell(summary: Summary) -> Cell:
    engine, reviewed = summary.verdict, summary.reviewed_verdict
    if summary.outcome is not Outcome.PENDING:
        label = summary.outcome.label.capitalize()
        return Cell(label, _VERDICT, f"The engine says: {engine.label}")
    ink = palette.VERDICT_INKS[reviewed]
    if reviewed is not engine:
        return Cell(f"{engine.mark} → {reviewed.label}", _VERDICT, "After triage", ink)
    return Cell(engine.label, _VERDICT, "Awaiting a decision", ink)


def _score_cell(score: Score) -> Cell:
    cell = charts.score_cell(score.status, score.score)
    if score.reviewed_score == score.score:
        return cell
    after = charts.score_cell(score.reviewed_status, score.reviewed_score)
    return replace(
        cell, text=f"{cell.text} → {after.text}", hover=f"{cell.hover}; after triage {after.hover}"
    )
