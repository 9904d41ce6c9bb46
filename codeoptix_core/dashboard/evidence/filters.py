"""Narrowing the findings, and saying why none is left."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from codeoptix_core.dashboard.widgets import charts, controls, layout
from codeoptix_core.dashboard.widgets.navigation import Page, link
from codeoptix_core.dashboard.widgets.text import literal, severity_label
from codeoptix_core.model.evaluation import Result, Status
from codeoptix_core.model.severity import Severity
from codeoptix_core.review.triage import Triage
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Store, findings, submissions
from codeoptix_core.store.findings import Field, FindingFilter
from codeoptix_core.store.summaries import Score, Summary

_UNSCORED = {
    Status.ERROR: ("This check could not run", "That fails the submission.", "error"),
    Status.NOT_APPLICABLE: ("This was not checked", "That is not the same as clean.", "block"),
}


def choose(store: Store, summary: Summary | None) -> FindingFilter:
    scope = FindingFilter(submission_ids=[summary.id] if summary else [], advice=True, old=True)

    tools = findings.attached_counts(store, scope.submission_ids)

    def among(label: str, name: str, field: Field, others: Iterable[str] = ()) -> list[str]:
        # A link may name a value that has no findings, and must not show everything instead.
        values = {value for value, _ in findings.count_by(store, scope, field)}
        values = {*values, *others, st.query_params.get(name)} - {None, ""}
        return _listed(controls.choice(label, name, {value: value for value in sorted(values)}))

    columns = iter(st.columns([4, 3, 4, 4, 3, 4, 2.5], vertical_alignment="bottom", gap="xsmall"))
    with next(columns):
        behaviors = among(
            "Behavior or tool" if tools else "Behavior", "behavior", "behavior_name", tools
        )
    with next(columns):
        levels = {level.value: severity_label(level) for level in reversed(Severity)}
        severities = _listed(controls.choice("Severity", "severity", levels))
    with next(columns):
        rules = among("Rule", "rule", "rule")
    with next(columns):
        paths = among("File", "path", "path")
    with next(columns):
        labels = {state.value: state.label.capitalize() for state in Triage}
        states = _listed(controls.choice("Decision", "decision", labels))
    with next(columns):
        search = controls.search("Search", "Message or path")
    with next(columns):
        advice = controls.switch(
            "Advice", "advice", help="Also show low-confidence findings, which cost no score."
        )
    old = False
    with st.container(horizontal=True, vertical_alignment="center"):
        if summary:
            st.caption(f"**{summary.reviewed_verdict.label}**", width="content")
            for score in summary.scores:
                st.caption(_score(score, summary.reviewed_verdict), width="content")
        if count := findings.count(store, scope) - findings.count(store, replace(scope, old=False)):
            old = controls.switch(
                f"Already in the baseline ({count:,})",
                "old",
                help="Also show the findings that a change did not bring, and is not charged with.",
            )
    return replace(
        scope,
        behaviors=[name for name in behaviors if name not in tools],
        origins=[name for name in behaviors if name in tools],
        severities=[Severity(value) for value in severities],
        rules=rules,
        paths=paths,
        states=[Triage(value) for value in states],
        search=search,
        # A tool's count includes what it is unsure of, and so does its list.
        advice=advice or any(name in tools for name in behaviors),
        old=old,
    )


def _listed(value: str | None) -> list[str]:
    return [value] if value else []


def _score(score: Score, verdict: Verdict) -> str:
    cell = charts.score_cell(score.status, score.score, verdict)
    text = f"{literal(score.behavior_name)} {cell.text}"
    if score.reviewed_score == score.score:
        return text
    reviewed = charts.score_cell(score.reviewed_status, score.reviewed_score, verdict).text
    return f"{text}, **{reviewed} after triage**"


def nothing_matches(store: Store, summary: Summary | None, where: FindingFilter) -> None:
    submission_id = summary.id if summary else None
    result = _chosen_result(store, summary, where)
    if result and result.status in _UNSCORED:
        title, explanation, icon = _UNSCORED[result.status]
    elif where.states == [Triage.OPEN] and findings.count(store, replace(where, states=())):
        title, explanation, icon = "All triaged", "Each of these has a decision.", "task_alt"
    else:
        title, explanation, icon = "No findings here", "None matches these filters.", "search_off"
    if advice := findings.count(store, replace(where, advice=True)):
        explanation += f" Switch on Advice to see {plural(advice, 'low-confidence finding')}."
    with layout.empty_state(title, explanation, icon, result.details.summary if result else ""):
        if summary:
            link(Page.SUBMISSION, "Go to the verdict", submission=submission_id)
        if total := findings.count(store, FindingFilter(submission_ids=where.submission_ids)):
            link(Page.EVIDENCE, f"Show all {total:,}", submission=submission_id)


def _chosen_result(store: Store, summary: Summary | None, where: FindingFilter) -> Result | None:
    if not (summary and where.behaviors):
        return None
    results = submissions.load(store, summary.id, with_text=False).results
    return next((result for result in results if result.behavior_name in where.behaviors), None)
