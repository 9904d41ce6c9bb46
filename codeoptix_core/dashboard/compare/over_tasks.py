"""Agents over many tasks, each paired with one of them on the tasks that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from codeoptix_core.dashboard.compare import choosing, series
from codeoptix_core.dashboard.widgets import charts, controls, item_list, layout, palette
from codeoptix_core.dashboard.widgets.item_list import Item
from codeoptix_core.dashboard.widgets.navigation import Page, go, link, pin, select, selected_number
from codeoptix_core.dashboard.widgets.palette import Shade
from codeoptix_core.dashboard.widgets.text import hover_text
from codeoptix_core.review.pairing import CONFIDENCE, Pairing, pair
from codeoptix_core.review.wording import plural, score_text
from codeoptix_core.store import Store, comparisons

_OTHERS_BY_DEFAULT = 8
_PAGE_SIZE = 25
_LEADS = {
    1: (Shade("Ahead", palette.GREEN), "triangle-right"),
    -1: (Shade("Behind", palette.RED), "triangle-left"),
    0: (Shade("Could be noise", palette.GREY), "circle"),
}


@dataclass(frozen=True, slots=True)
class _Side:
    id: int
    name: str
    attempts: Mapping[str, tuple[int, float]]  # By task, a submission's id and its score.

    @property
    def scores(self) -> dict[str, float]:
        return {task: score for task, (_, score) in self.attempts.items()}


def over_tasks(store: Store) -> None:
    agents = {id_: agent for id_, agent in choosing.agents(store).items() if agent.tasks}
    choosing.linked(store, "reference")
    choosing.all_linked(store, "agents")
    if len(agents) < 2:
        explanation = (
            "This view needs two agents whose submissions name their tasks. Upload a predictions "
            "file for each, or give `--agent` and `--task` on the command line."
        )
        with layout.empty_state("No agents to pair", explanation, "balance"):
            link(Page.UPLOAD, "Upload their work")
        return
    names = {id_: choosing.agent_name(agent) for id_, agent in agents.items()}
    ids, behavior = _chosen(store, names)
    reference, *others = (
        _Side(id_, names[id_], comparisons.attempts(store, agents[id_], behavior)) for id_ in ids
    )
    pairings = [(each, pair(each.scores, reference.scores, len(others))) for each in others]
    pairings.sort(key=lambda paired: (not paired[1].differences, -paired[1].mean))
    _intervals(reference, pairings)
    opened = selected_number("detail")
    shown = max(pairings, key=lambda paired: (paired[0].id == opened, len(paired[1].differences)))
    pin(detail=shown[0].id)
    _tasks(reference, *shown, behavior)


def _chosen(store: Store, names: Mapping[int, str]) -> tuple[list[int], str | None]:
    """The reference and then the others, and the behavior that measures them."""
    stale = ("agents", "detail", "page")
    left, middle, right = st.columns([2, 4, 2])
    with left:
        reference = controls.one("Reference", "reference", names, next(iter(names)), stale)
    rest = {id_: name for id_, name in names.items() if id_ != reference}
    if not rest.keys() & choosing.numbers_in_url("agents"):
        pin(agents=list(rest)[:_OTHERS_BY_DEFAULT])
    with middle:
        others = choosing.several("Agents", "agents", rest, unset="The busiest")
    with right:
        measures = {name: name for name in comparisons.behavior_names(store)}
        behavior = controls.choice("Measure", "measure", measures, unset="Share of tasks passed")
    return [reference, *others], behavior


def _intervals(reference: _Side, pairings: Sequence[tuple[_Side, Pairing]]) -> None:
    rows = [f"{side.name} ({plural(len(own.differences), 'task')})" for side, own in pairings]
    figure = charts.row_figure(rows)
    figure.add_vline(0, line={"color": palette.GREY, "width": 1.5})
    for lead, (shade, symbol) in _LEADS.items():
        points = [
            (row, side, pairing, pairing.interval or (-1, 1))
            for row, (side, pairing) in enumerate(pairings)
            if pairing.lead == lead and pairing.differences
        ]
        figure.add_scatter(
            name=shade.label,
            x=[pairing.mean for _, _, pairing, _ in points],
            y=[row for row, *_ in points],
            error_x={
                "array": [high - pairing.mean for _, _, pairing, (_, high) in points],
                "arrayminus": [pairing.mean - low for _, _, pairing, (low, _) in points],
                "color": shade.colour,
            },
            mode="markers",
            marker={"color": shade.colour, "symbol": symbol, "size": 14},
            hoverinfo="text",
            hovertext=[hover_text(side.name, _figures(pairing)) for _, side, pairing, _ in points],
            customdata=[[side.id] for _, side, _, _ in points],
            unselected=series.NO_DIMMING,
        )
    reach = max(abs(end) for _, own in pairings for end in own.interval or (1,))
    figure.update_xaxes(
        range=[-1.1 * reach - 0.02, 1.1 * reach + 0.02], tickformat="+.2f", showgrid=True
    )
    caption = (
        f"The mean difference on shared tasks. The intervals hold together at {CONFIDENCE:.0%}, "
        "and one that reaches zero names no winner. Click a point for its tasks."
    )
    with st.card("Against the reference", caption=caption):
        clicked = charts.show(figure, key="pairs", alt="Each agent's difference from the reference")
    if clicked:
        select(detail=clicked[0], page=None)


def _figures(pairing: Pairing) -> str:
    span = " (from {:+.3f} to {:+.3f})".format(*pairing.interval) if pairing.interval else ""
    return f"Mean difference {pairing.mean:+.3f}{span}: {pairing.record}."


def _tasks(reference: _Side, side: _Side, pairing: Pairing, behavior: str | None) -> None:
    tasks = sorted(pairing.differences, key=lambda task: -abs(pairing.differences[task]))
    offset = controls.page_offset(len(tasks), _PAGE_SIZE)
    caption = "The widest differences first. Click a task to compare its two submissions."
    with st.card("Task by task", caption=caption):
        conclusion = pairing.conclusion(side.name, reference.name)
        st.text(f"{conclusion} {_figures(pairing)}" if tasks else conclusion)
        shown = tasks[offset : offset + _PAGE_SIZE]
        item_list.item_list(
            [_item(task, side, reference, behavior) for task in shown], key="tasks", compact=True
        )
        controls.pager(len(tasks), _PAGE_SIZE)
    if (task := item_list.opened("tasks") or "") in pairing.differences:
        before, after = reference.attempts[task][0], side.attempts[task][0]
        go(Page.COMPARE, submissions=[before, after])


def _item(task: str, side: _Side, reference: _Side, behavior: str | None) -> Item:
    def outcome(of: _Side) -> str:
        score = of.attempts[task][1]
        return (
            f"{of.name} {score_text(score) if behavior else 'passes' if score else 'does not pass'}"
        )

    difference = side.attempts[task][1] - reference.attempts[task][1]
    if difference > 0:
        mark, colour, label = "▲", palette.GREEN, "Better"
    elif difference < 0:
        mark, colour, label = "▼", palette.RED, "Worse"
    else:
        mark, colour, label = "=", palette.GREY, "Level"
    return Item(
        task, mark, colour, label, task, tags=(outcome(side), outcome(reference)), is_name=True
    )
