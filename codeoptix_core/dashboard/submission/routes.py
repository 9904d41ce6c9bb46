"""Who may do what: each route with its guards and its data, beside the code of the open one."""

from collections import Counter
from dataclasses import asdict

import streamlit as st

from codeoptix_core.dashboard.submission.checklists import Look
from codeoptix_core.dashboard.widgets import components, controls, palette
from codeoptix_core.dashboard.widgets.item_list import opened
from codeoptix_core.dashboard.widgets.navigation import select, selected_number
from codeoptix_core.dashboard.widgets.stored_source import StoredSource
from codeoptix_core.dashboard.widgets.text import message
from codeoptix_core.model.details import RouteState
from codeoptix_core.model.evaluation import Evaluation

_PAGE_SIZE = 100
_LOOKS = {
    RouteState.FLAGGED: Look("✕", palette.RED),
    RouteState.OPEN: Look("○", palette.AMBER),
    RouteState.UNKNOWN: Look("?", palette.GREY),
    RouteState.PUBLIC: Look("◇", palette.BLUE),
    RouteState.GUARDED: Look("✓", palette.GREEN),
}


def show(source: StoredSource, evaluation: Evaluation) -> None:
    rows = [row for result in evaluation.results for row in result.details.routes]
    counts = Counter(row.state for row in rows)
    options = {str(state): f"{state.capitalize()} ({count:,})" for state, count in counts.items()}
    with st.columns([1, 3])[0]:
        state = controls.choice("Show", "show", options)
    matching = [number for number, row in enumerate(rows) if state in (None, row.state)]
    offset = controls.page_offset(len(matching), _PAGE_SIZE)
    shown = matching[offset : offset + _PAGE_SIZE]
    if clicked := opened("routes"):
        select(item=clicked)
    wanted = selected_number("item")
    current = wanted if wanted is not None and wanted in shown else shown[0]

    left, right = st.columns([6, 5])
    with left:
        listed = [asdict(rows[n]) | asdict(_LOOKS[rows[n].state]) | {"id": str(n)} for n in shown]
        data = {"rows": listed, "current": str(current)}
        components.mount("route_table", data=data, key="routes", on_opened_change=lambda: None)
        controls.pager(len(matching), _PAGE_SIZE)
    with right:
        row = rows[current]
        if row.note:
            message(row.note)
        source.show(row.path, row.line, colour=_LOOKS[row.state].colour)
