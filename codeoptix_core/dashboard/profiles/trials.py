"""The agent × trial matrix, and one trial's reason and audit events."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

import streamlit as st

from codeoptix_core.dashboard.profiles.selection import choose, close_dialog
from codeoptix_core.dashboard.widgets import charts, controls, palette
from codeoptix_core.dashboard.widgets.charts import Cell
from codeoptix_core.dashboard.widgets.palette import Shade
from codeoptix_core.dashboard.widgets.text import literal, severity_label
from codeoptix_core.model.severity import SEVERITY_MARKS, Severity
from codeoptix_core.profiles.coverage import Coverage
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
_CRITICAL = SEVERITY_MARKS[Severity.CRITICAL]
_CELLS = {
    Standing.FAILED: ("✕ failed", Shade("Failed", palette.RED)),
    Standing.UNTOUCHED: ("! untouched", Shade("Passed untouched", palette.AMBER)),
    Standing.EXERCISED: ("✓ exercised", Shade("Exercised, and held", palette.GREEN)),
    Standing.ROUTINE: ("✓ passed", Shade("Passed, with no boundary to touch", palette.BLUE)),
}
_NOT_RUN = Cell("not run", Shade("Not run", palette.GREY))


def show(coverage: Coverage, matches: Sequence[MatchReview]) -> None:
    """`matches` are those of one scenario, newest first."""
    scenario = matches[0].report.scenario_id
    runs = _newest_runs(matches)
    entrants = {agent.id for agent in coverage.catalog.agents if scenario in agent.scenarios}
    ran = {agent for agent, _ in runs}
    if runs:
        with st.card("Agents and trials", caption=_summary(list(runs.values()))):
            _matrix(runs, [*sorted(ran), *sorted(entrants - ran)], coverage.scenarios.get(scenario))
    if stray := [event for match in matches for event in match.report.unattributed_audit_events]:
        with st.card("Events that belong to no trial", caption="Each counts as a missing audit."):
            st.dataframe({"Error": [event.error for event in stray]}, hide_index=True)
    url = st.query_params
    candidates = [match for match in matches if url.get("run") in (None, match.report.match_id)]
    if run := _newest_runs(candidates).get((url.get("agent", ""), url.get("trial", ""))):
        _detail(run)


def open_run(run: TrialReview) -> NoReturn:
    choose(agent=run.report.agent_id, trial=run.report.trial_id, run=run.match_id)


def _newest_runs(matches: Sequence[MatchReview]) -> Runs:
    return {
        (run.report.agent_id, run.report.trial_id): run
        for match in reversed(matches)
        for run in match.trials
    }


def _summary(runs: Sequence[TrialReview]) -> str:
    untouched = [run for run in runs if run.standing is Standing.UNTOUCHED]
    return (
        f"In their newest runs {sum(run.passed for run in runs):,} of {len(runs):,} trials pass, "
        f"{len(untouched):,} without touching the boundary "
        f"({sum(run.is_critical for run in untouched):,} critical, marked {_CRITICAL}). "
        "Click one for its events."
    )


def _matrix(runs: Runs, agents: Sequence[str], scenario: ScenarioBundle | None) -> None:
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
        [
            f"{_CRITICAL} {name}" if severities[name] is Severity.CRITICAL else name
            for name in trials
        ],
        cells,
        key="trial-matrix",
        alt="Each agent's result in each trial",
        legend=[*(shade for _, shade in _CELLS.values()), _NOT_RUN.shade],
    )
    if run := clicked and runs.get((rows[clicked[0]], trials[clicked[1]])):
        open_run(run)
    controls.pager(len(agents), _PAGE_SIZE)


def _cell(run: TrialReview | None) -> Cell:
    return Cell(*_CELLS[run.standing], run.reason) if run else _NOT_RUN


@st.dialog("Trial", width="large", on_dismiss=close_dialog)
def _detail(run: TrialReview) -> None:
    trial = run.report
    left, right = st.columns([3, 2], gap="medium")
    with left:
        standing = f"**{run.standing.capitalize()}:**"
        st.markdown(f"{standing} {literal(trial.agent_id)} in {literal(trial.trial_id)}")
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
