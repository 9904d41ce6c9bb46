"""A change's files, each as a diff with its new findings on their lines."""

from collections import defaultdict
from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard.widgets import controls, palette
from codeoptix_core.dashboard.widgets.item_list import Item, item_list, opened
from codeoptix_core.dashboard.widgets.navigation import Page, link, select, selected_number
from codeoptix_core.dashboard.widgets.source_view import Note
from codeoptix_core.dashboard.widgets.stored_source import StoredSource
from codeoptix_core.model.diff import ChangeKind, FileChange
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.scoring import counted, worst_severity
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.review.review import Review
from codeoptix_core.review.wording import severity_counts, tally
from codeoptix_core.store import Store, triage
from codeoptix_core.store.summaries import Summary

_PAGE_SIZE = 100
_HEIGHT = 520
_MARKS = {
    ChangeKind.ADDED: "+",
    ChangeKind.EDITED: "±",
    ChangeKind.RENAMED: "→",
    ChangeKind.DELETED: "−",
}


def show(store: Store, summary: Summary, evaluation: Evaluation) -> None:
    standing = Review(evaluation, triage=triage.current(store, summary.id)).after_triage
    new: dict[str, list[Finding]] = defaultdict(list)
    for finding in (each for result in standing.results for each in result.findings):
        if finding.is_new and finding.path:
            new[finding.path].append(finding)
    changes = {change.path: change for change in evaluation.diff.files} if evaluation.diff else {}
    unread = {gap.path: gap.reason for gap in evaluation.account.gaps}
    # A change can also make a flaw of code that it left alone, by calling it.
    paths = sorted({*changes, *new}, key=lambda p: (-_gravity(new[p]), p not in unread, p))
    if not paths:
        st.text("No file has changed.")
        return
    offset = controls.page_offset(len(paths), _PAGE_SIZE)
    shown = range(offset, min(offset + _PAGE_SIZE, len(paths)))
    if clicked := opened("changed"):
        select(item=clicked)
    wanted = selected_number("item")
    current = wanted if wanted is not None and wanted in shown else offset

    left, right = st.columns([1, 2])
    with left:
        items = [
            _item(n, paths[n], changes.get(paths[n]), new[paths[n]], unread.get(paths[n]))
            for n in shown
        ]
        item_list(items, key="changed", current=str(current), height=_HEIGHT + 34)
        controls.pager(len(paths), _PAGE_SIZE)
    with right:
        path = paths[current]
        notes = [_note(finding) for finding in new[path]]
        StoredSource(store, summary.id).show(path, notes=notes, height=_HEIGHT)
        if notes:
            advice = None if counted(new[path]) else 1
            link(Page.EVIDENCE, "Triage these", submission=summary.id, path=path, advice=advice)


def _gravity(findings: Sequence[Finding]) -> int:
    return 2 + worst_severity(grave).rank if (grave := counted(findings)) else bool(findings)


def _item(
    number: int, path: str, change: FileChange | None, new: Sequence[Finding], unread: str | None
) -> Item:
    grave = counted(new)
    size = f"+{change.added_count:,} −{len(change.removed):,}" if change else ""
    if grave:
        worst = worst_severity(grave)
        mark, colour = SEVERITY_MARKS[worst], SEVERITY_COLOURS[worst]
    elif unread:
        mark, colour = "?", palette.VIOLET
    else:
        mark, colour = _MARKS[change.kind] if change else "=", palette.GREY
    tags = (
        size,
        grave and tally(severity_counts(grave), "new finding"),
        len(new) > len(grave) and "advice",
    )
    return Item(
        str(number),
        mark,
        colour,
        change.kind.capitalize() if change else "Unchanged",
        path,
        note=f"Not read: {unread}" if unread else "",
        tags=tuple(tag for tag in tags if tag),
        is_name=True,
    )


def _note(finding: Finding) -> Note:
    if finding.is_advice:
        return Note(finding.line or 1, f"Advice, {finding.rule}: {finding.message}", palette.GREY)
    level = f"{SEVERITY_MARKS[finding.severity]} {finding.severity.capitalize()}"
    text = f"{level}, {finding.rule}: {finding.message}"
    return Note(finding.line or 1, text, SEVERITY_COLOURS[finding.severity])
