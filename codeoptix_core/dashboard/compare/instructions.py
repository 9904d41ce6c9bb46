"""Lines for an agent's AGENTS.md, from the findings that it repeats."""

from collections.abc import Sequence

import streamlit as st

from codeoptix_core.review.habits import Habit, habits_in
from codeoptix_core.store import Store, findings, standing
from codeoptix_core.store.findings import FindingFilter
from codeoptix_core.store.summaries import Summary


def show(store: Store, history: Sequence[Summary]) -> None:
    habits = habits_in(standing.findings_by_rule(store, history))
    caption = "From findings that count after triage, and that recur in two submissions or more."
    with st.card("For its AGENTS.md", caption=caption):
        if not habits:
            st.text("No finding recurs, so there is nothing to suggest.")
            return
        lines = (habit.line(len(history), _fix(store, history, habit)) for habit in habits)
        st.code("\n".join(lines), language=None, wrap_lines=True)


def _fix(store: Store, history: Sequence[Summary], habit: Habit) -> str:
    """Only a rule's own words may become an instruction, and never a model's or another tool's."""
    if habit.instruction:
        return ""
    ids = [summary.id for summary in history]
    where = FindingFilter(submission_ids=ids, rules=habit.rules, origins=["engine"], advice=True)
    return "".join(each.finding.fix for each in findings.page(store, where, limit=1))
