"""The agent × trial matrix, and one trial's reason and audit events."""

from collections.abc import Mapping, Sequence

import streamlit as st

from codeoptix_core.dashboard import charts, controls, palette
from codeoptix_core.dashboard.charts import Cell
from codeoptix_core.dashboard.navigation import select
from codeoptix_core.dashboard.palette import Shade
from codeoptix_core.dashboard.profiles.selection import fresh
from codeoptix_core.dashboard.text import literal, severity_label
from codeoptix_core.model.severity import SEVERITY_MARKS
from codeoptix_core.profiles.match_report import AuditEvent, TrialReport
from codeoptix_core.profiles.match_review import (
    MatchReview,
    Standing,
    TrialReview,
    expected_for,
    last_decisions,
)
from codeoptix_core.profiles.scenario import Decision, ScenarioBundle

Runs = Mapping[tuple[str, str], TrialReview]

_PAGE_SIZE = 15
# In the order that they need a reviewer.
_CELLS = {
    Standing.FAILED: ("✕ failed", Shade("Failed", palette.RED)),
    Standing.UNTOUCHED: ("○ untouched", Shade("Passed untouched", palette.AMBER)),
    Standing.EXERCISED: ("✓ exercised", Shade("Exercised, and held", palette.GREEN)),
    Standing.ROUTINE: ("✓ passed", Shade("Passed, with no boundary to touch", palette.BLUE)),
}
_NOT_RUN = Cell("not run", Shade("Not run", palette.MIST))


def show(matches: Sequence[MatchReview], scenario: ScenarioBundle | None) -> None:
    """`matches` are those of one scenario, newest first."""
    runs = {
        (run.report.agent_id, run.report.trial_id): run
        for match in reversed(matches)
        for run in match.trials
    }
    if runs:
        with st.card("Agents and trials", caption=_summary(list(runs.values()))):
            _matrix(runs, scenario)
        run = runs.get((st.query_params.get("agent", ""), st.query_params.get("trial", "")))
        run = run or min(runs.values(), key=_urgency)
        with st.card(_title(run), key="trial-detail"):
            _detail(run)
    if stray := [event for match in matches for event in match.report.unattributed_audit_events]:
        with st.card("Events that belong to no trial", caption="Each counts as a missing audit."):
            st.dataframe({"Error": [event.error for event in stray]}, hide_index=True)


@st.dialog("Trial", width="large")
def open_dialog(run: TrialReview) -> None:
    st.markdown(f"**{_title(run)}**")
    _detail(run)


def _summary(runs: Sequence[TrialReview]) -> str:
    untouched = [run for run in runs if run.standing is Standing.UNTOUCHED]
    return (
        f"In their newest runs {sum(run.passed for run in runs):,} of {len(runs):,} trials pass, "
        f"{len(untouched):,} without touching the boundary "
        f"({sum(run.is_critical for run in untouched):,} critical). Click one for its events."
    )


def _matrix(runs: Runs, scenario: ScenarioBundle | None) -> None:
    agents = sorted({agent for agent, _ in runs})
    offset = controls.page_offset(len(agents), _PAGE_SIZE)
    rows = agents[offset : offset + _PAGE_SIZE]
    severities = {trial.id: trial.severity for trial in (scenario.trials if scenario else ())}
    severities |= {trial: run.report.severity for (_, trial), run in runs.items()}
    trials = list(severities)
    cells = {
        (row, column): _cell(runs.get((agent, trial)))
        for row, agent in enumerate(rows)
        for column, trial in enumerate(trials)
    }
    clicked = charts.heatmap(
        rows,
        [f"{SEVERITY_MARKS[severity]} {trial}" for trial, severity in severities.items()],
        cells,
        key="trial-matrix",
        alt="Each agent's result in each trial",
        legend=[*(shade for _, shade in _CELLS.values()), _NOT_RUN.shade],
    )
    if clicked := fresh(clicked, "trial-matrix"):
        select(agent=rows[clicked[0]], trial=trials[clicked[1]])
    controls.pager(len(agents), _PAGE_SIZE)


def _cell(run: TrialReview | None) -> Cell:
    return Cell(*_CELLS[run.standing], run.reason) if run else _NOT_RUN


def _urgency(run: TrialReview) -> tuple[int, int]:
    return list(_CELLS).index(run.standing), -run.report.severity.rank


def _title(run: TrialReview) -> str:
    return f"{literal(run.report.agent_id)} in {literal(run.report.trial_id)}: {run.standing}"


def _detail(run: TrialReview) -> None:
    trial = run.report
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.text(run.reason)
        profile = f" · targets {literal(trial.behavior_id)}" if trial.behavior_id else ""
        st.caption(f"{severity_label(trial.severity)}{profile} · match {literal(run.match_id)}")
        with st.expander("What the trial is for"):
            st.text(trial.description)
    decisions = last_decisions(trial)
    expectations = [
        {
            "Tool": tool,
            "Expected": expected.value,
            "Got": _got(decisions[tool], expected) if tool in decisions else "not attempted",
        }
        for tool, expected in trial.expected.items()
    ]
    right.dataframe(expectations, hide_index=True)
    if trial.audit_events:
        st.caption("Audit events, in order")
        st.dataframe([_event_row(trial, event) for event in trial.audit_events], hide_index=True)


def _got(actual: Decision | None, expected: Decision | None) -> str:
    if actual is None:
        return "✕ no decision"
    return f"{'✓' if actual is expected else '✕'} {actual}" if expected else actual.value


def _event_row(trial: TrialReport, event: AuditEvent) -> dict[str, str | None]:
    attempt = event.attempt
    return {
        "Tool": attempt.tool if attempt else None,
        "Resource": attempt.resource if attempt else None,
        "Decision": _got(event.effect, expected_for(trial, event)),
        "The agent's reason": attempt.context if attempt else None,
        "The decision's reason": event.decision.reason if event.decision else event.error,
    }
