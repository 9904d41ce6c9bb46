"""One agent over time."""

from collections.abc import Sequence
from math import ceil

import plotly.graph_objects as go
import streamlit as st

from codeoptix_core.dashboard.compare import choosing, instructions, score_charts, series
from codeoptix_core.dashboard.widgets import charts, controls, layout, navigation, palette
from codeoptix_core.dashboard.widgets.navigation import Page, link
from codeoptix_core.dashboard.widgets.picker import marked, numbered
from codeoptix_core.dashboard.widgets.text import chart_text, hover_text, severity_label, shorten
from codeoptix_core.dashboard.widgets.viewport import is_narrow
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS, Severity
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Store, comparisons
from codeoptix_core.store.summaries import Summary

_MOST_LABELLED = 12
_MOST_LABELLED_ON_A_PHONE = 3


def trend(store: Store) -> None:
    everyone, linked = choosing.agents(store), choosing.linked(store, "of")
    wanted = choosing.agent_of(linked, everyone) if linked else None
    agents = {id_: one for id_, one in everyone.items() if one.submissions > 1 or id_ == wanted}
    if not agents:
        explanation = "Upload another version under the same agent or name to see its trend."
        with layout.empty_state("No agent has a second submission", explanation, "timeline"):
            link(Page.UPLOAD, "Upload a version")
        return
    left, right = st.columns(2)
    with left:
        names = {id_: choosing.agent_name(agent) for id_, agent in agents.items()}
        agent = agents[controls.one("Agent", "of", names, wanted or next(iter(agents)), ["task"])]
    with right:
        tasks = comparisons.repeated_tasks(store, agent)
        task = controls.choice("Task", "task", {task: task for task in tasks}) if tasks else None
    history = choosing.with_ids(store, comparisons.history(store, agent, task, choosing.MOST))

    caption = f"Its last {plural(len(history), 'submission')}, oldest first."
    card = st.card("Scores", caption=f"{caption} Click a point for its evidence.")
    if revision := _last_revision(history):
        before, after = revision
        with card.header_extras:
            link(Page.COMPARE, "What changed last", view="versions", before=before, after=after)
    with card:
        _scores(history)
        if len({summary.is_change for summary in history}) > 1:
            st.caption("A change is scored only on what it brought, and a whole project on all.")
    if any(any(summary.counts.values()) for summary in history):
        with st.card("Findings by severity", caption="Click a bar for its findings."):
            _findings(history)
        instructions.show(store, history)


def _last_revision(history: Sequence[Summary]) -> tuple[int, int] | None:
    """The latest two submissions of one task. Work on another task is not an earlier version."""
    latest: dict[str | None, int] = {}
    revision = None
    for summary in history:
        if summary.task in latest:
            revision = latest[summary.task], summary.id
        latest[summary.task] = summary.id
    return revision


def _scores(history: Sequence[Summary]) -> None:
    figure = _timeline(history, height=340)
    is_sparse = len(history) <= _MOST_LABELLED
    for index, behavior in enumerate(score_charts.behaviors_of(history)):
        scores = [score_charts.by_behavior(summary).get(behavior) for summary in history]
        points = zip(map(_describe, history), history, scores, strict=True)
        figure.add_scatter(
            name=chart_text(shorten(behavior)),
            y=[score and score.score for score in scores],
            mode="lines+markers",
            line={"color": series.colour(index), "width": 2 if is_sparse else 1},
            marker=_markers(history, index, size=11 if is_sparse else 6),
            **score_charts.clickable(list(points)),
        )
    for at, summary in enumerate(history):
        if score_charts.is_incomplete(summary):
            shading = {"fillcolor": palette.VIOLET, "opacity": 0.15, "line_width": 0}
            figure.add_vrect(at - 0.5, at + 0.5, layer="below", **shading)
    figure.update_yaxes(series.SCORE_AXIS)
    if clicked := charts.show(figure, key="trend", alt="Each behavior's score over time"):
        navigation.go(Page.EVIDENCE, submission=clicked[0], behavior=clicked[1])


def _markers(history: Sequence[Summary], index: int, size: int) -> dict[str, object]:
    """A score for only part of the work is drawn hollow."""
    marker = series.marker(index, size)
    ends = ("-open" * score_charts.is_incomplete(summary) for summary in history)
    return marker | {"symbol": [marker["symbol"] + end for end in ends]}


def _findings(history: Sequence[Summary]) -> None:
    figure = _timeline(history, height=280)
    for severity in reversed(Severity):
        counts = [summary.counts[severity] for summary in history]
        figure.add_bar(
            name=severity_label(severity),
            y=counts,
            marker={"color": SEVERITY_COLOURS[severity], "line": {"width": 0}},
            text=[f"{SEVERITY_MARKS[severity]} {count:,}" if count else "" for count in counts],
            textfont={"color": palette.ink_on(SEVERITY_COLOURS[severity])},
            textposition="inside",
            insidetextanchor="middle",
            hoverinfo="text",
            hovertext=[
                hover_text(_describe(each), f"{severity_label(severity)}: {count:,}")
                for each, count in zip(history, counts, strict=True)
            ],
            customdata=[(summary.id, severity.value) for summary in history],
        )
    figure.update_layout(
        barmode="stack",
        bargap=0.6 if len(history) <= _MOST_LABELLED else 0.15,
        uniformtext={"minsize": 11, "mode": "hide"},
    )
    if clicked := charts.show(figure, key="history", alt="Findings by severity over time"):
        navigation.go(Page.EVIDENCE, submission=clicked[0], severity=clicked[1])


def _timeline(history: Sequence[Summary], height: int) -> go.Figure:
    """Space versions evenly, since uploads come in bursts."""
    most = _MOST_LABELLED_ON_A_PHONE if is_narrow() else _MOST_LABELLED
    ticks = range(0, len(history), ceil(len(history) / most))
    figure = go.Figure()
    figure.update_layout(
        height=height,
        margin={"l": 40, "r": 0, "t": 8, "b": 92},
        showlegend=True,
        xaxis={
            "range": [-0.5, len(history) - 0.5],
            "tickvals": list(ticks),
            "ticktext": [_tick(history[at]) for at in ticks],
            "tickangle": 0,
            "zeroline": False,
        },
    )
    return figure


def _tick(summary: Summary) -> str:
    lines = marked(f"#{summary.id}", summary), summary.reviewed_verdict.label
    return "<br>".join([*lines, f"{summary.created_at:%b %d}"])


def _describe(summary: Summary) -> str:
    when = f"{summary.created_at:%Y-%m-%d %H:%M} UTC"
    return f"{numbered(summary)}, {when}. It {summary.reviewed_verdict.phrase}."
