"""A stored submission's code, and stepping from one place in it to the next."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import streamlit as st

from codeoptix_core.dashboard.widgets import palette
from codeoptix_core.dashboard.widgets.item_list import Item, item_list, opened
from codeoptix_core.dashboard.widgets.navigation import select, selected_number
from codeoptix_core.dashboard.widgets.source_view import Note, source_view
from codeoptix_core.dashboard.widgets.text import message
from codeoptix_core.model.finding import TraceStep
from codeoptix_core.model.source import SourceFile
from codeoptix_core.review.wording import place_text
from codeoptix_core.store import Store, submissions


@dataclass(frozen=True, slots=True)
class StoredSource:
    store: Store
    submission_id: int

    def show(
        self,
        path: str,
        first: int | None = None,
        last: int | None = None,
        *,
        notes: Sequence[Note] = (),
        others: Collection[int] = (),
        colour: str = palette.BLUE,
        height: int = 420,
    ) -> None:
        file = submissions.load_file(self.store, self.submission_id, path)
        diff = submissions.load_diff(self.store, self.submission_id)
        change = next((each for each in diff.files if each.path == path), None) if diff else None
        if (file and file.text) or (change and change.removed):
            source_view(
                file or SourceFile(path, ""),
                first,
                last,
                key="code",
                change=change,
                notes=notes,
                others=others,
                colour=colour,
                height=height,
            )
            return
        reason = (file.reason or "It is empty.") if file else "It is not among the files."
        with st.container(border=True):
            message(f"There is no source to show for {path}. {reason}")

    def place(self, path: str | None, line: int | None) -> str:
        """Name a line as its author sees it, which in a notebook is by cell."""
        if path and path.lower().endswith(".ipynb"):
            notebook = submissions.load_file(self.store, self.submission_id, path)
            return place_text(path, line, notebook.cells if notebook else ())
        return place_text(path, line)

    def step_through(self, steps: Sequence[TraceStep], *, start: int) -> TraceStep:
        """Let the reviewer choose among places. Until they do, it is the one at `start`."""
        if len(steps) == 1:
            return steps[0]
        if clicked := opened("steps"):
            select(step=clicked)
        wanted = selected_number("step") or 0
        current = wanted if 0 < wanted <= len(steps) else start + 1
        items = [
            Item(str(n), str(n), palette.INDIGO, "", step.note, self.place(step.path, step.line))
            for n, step in enumerate(steps, 1)
        ]
        item_list(items, key="steps", current=str(current), height=150, compact=True)
        return steps[current - 1]
