"""Two versions: which findings are new, fixed or unchanged, and what changed in the code."""

from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard import charts, controls, item_list
from codeoptix_core.dashboard.compare import choosing
from codeoptix_core.dashboard.item_list import Item
from codeoptix_core.dashboard.navigation import Page, go, link, select, selected_number
from codeoptix_core.dashboard.source_view import source_view
from codeoptix_core.dashboard.text import literal
from codeoptix_core.model.diff import ChangeKind, FileChange, compare
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.model.source import SourceFile
from codeoptix_core.review.changes import Fate, FindingChange, finding_changes
from codeoptix_core.review.verdict import verdict_of
from codeoptix_core.review.wording import (
    place_text,
    plural,
    score_text,
    severity_counts,
    short_score,
)
from codeoptix_core.store import Store, comparisons, submissions

_PAGE_SIZE = 50
_HEIGHT = 520


def versions(store: Store) -> None:
    before_id, after_id = _chosen(store)
    if before_id == after_id:
        st.info("Choose two different submissions.", icon=Page.COMPARE.icon)
        return
    before, after = (submissions.load(store, id_, with_text=False) for id_ in (before_id, after_id))
    changes = finding_changes(before, after)
    _scores(before, after)
    _fates(changes)
    listing, code = st.columns([2, 3])
    with listing:
        _findings(changes, before_id, after_id)
    with code:
        _code(store, before_id, after_id)


def _chosen(store: Store) -> tuple[int, int]:
    """By default the latest revision of any work or, failing that, the two newest submissions."""
    left, right, searching = st.columns([3, 3, 2])
    with searching:
        search = controls.search("Search", "Narrow these two lists")
    revision = comparisons.latest_revision(store, selected_number("after"))
    wanted = [
        *(revision or ()),
        *choosing.numbers_in_url("before"),
        *choosing.numbers_in_url("after"),
    ]
    found = choosing.newest(store, search) or choosing.newest(store, "")
    options = choosing.labels([*found, *choosing.with_ids(store, wanted)])
    with right:
        after = choosing.one("After", "after", options, revision[1] if revision else found[0].id)
    others = (id_ for id_ in options if id_ != after)
    with left:
        default = revision[0] if revision else next(others, after)
        return choosing.one("Before", "before", options, default), after


def _scores(before: Evaluation, after: Evaluation) -> None:
    earlier = {result.behavior_name: result for result in before.results}
    with st.container(horizontal=True):
        verdicts = (verdict_of(each).word for each in (before, after))
        st.metric("Verdict", " → ".join(verdicts), border=True, height="stretch")
        for new in after.results:
            old = earlier.get(new.behavior_name)
            was = short_score(old.status, old.score) if old else "not run"
            gain = None
            if old and old.score is not None and new.score is not None:
                gain = round(float(score_text(new.score)) - float(score_text(old.score)), 2)
            st.metric(
                literal(new.behavior_name),
                f"{was} → {short_score(new.status, new.score)}",
                f"{gain:+.2f}" if gain else None,
                border=True,
                height="stretch",
            )


def _fates(changes: Sequence[FindingChange]) -> None:
    if not changes:
        return
    by_fate = {fate: [each.finding for each in changes if each.fate is fate] for fate in Fate}
    if not by_fate[Fate.NOT_RECHECKED]:
        del by_fate[Fate.NOT_RECHECKED]
    caption = "Findings are matched whatever their line or layout. Click a bar to list them."
    with st.card("What became of the findings", caption=caption):
        clicked = charts.severity_bars(
            [f"{fate.label}: {len(own):,}" for fate, own in by_fate.items()],
            [severity_counts(own) for own in by_fate.values()],
            # A new key lets go of the click, which would otherwise undo any later choice.
            key=f"fates-{st.query_params.get('fate', 'all')}",
            alt="New, fixed and unchanged findings by severity",
        )
    if clicked:
        select(fate=list(by_fate)[clicked[0]], page=None)


def _findings(changes: Sequence[FindingChange], before: int, after: int) -> None:
    with st.card("Findings", caption="Click one for its evidence."):
        fate = controls.choice("Show", "fate", {fate.value: fate.label for fate in Fate})
        listed = [change for change in changes if fate in (None, change.fate)]
        if not listed:
            st.caption("There are none.")
            return
        offset = controls.page_offset(len(listed), _PAGE_SIZE)
        shown = {each.finding.fingerprint: each for each in listed[offset : offset + _PAGE_SIZE]}
        item_list.item_list(list(map(_item, shown.values())), key="changes", height=_HEIGHT)
        controls.pager(len(listed), _PAGE_SIZE)
    if opened := shown.get(item_list.opened("changes") or ""):
        owner = after if opened.fate.is_current else before
        go(Page.EVIDENCE, submission=owner, finding=opened.finding.fingerprint)


def _item(change: FindingChange) -> Item:
    finding = change.finding
    return Item(
        id=finding.fingerprint,
        mark=SEVERITY_MARKS[finding.severity],
        colour=SEVERITY_COLOURS[finding.severity],
        label=f"{change.fate.label}, {finding.severity}",
        title=finding.message,
        place=place_text(finding.path, finding.line),
        tags=(finding.rule,),
    )


def _code(store: Store, before: int, after: int) -> None:
    paths = comparisons.changed_paths(store, before, after)
    with st.card("Code", caption=f"{plural(len(paths), 'file')} changed. Secrets are masked."):
        if not paths:
            return
        path = choosing.one("File", "path", {path: path for path in paths}, paths[0])
        old, new = (submissions.load_file(store, id_, path) for id_ in (before, after))
        file = new or SourceFile(path, "")
        change = FileChange(path, ChangeKind.EDITED, *compare(old.text if old else "", file.text))
        source_view(file, change=change, key="diff", height=_HEIGHT - 80)
        with st.container(horizontal=True):
            if old:
                link(Page.EVIDENCE, "Open it before", submission=before, file=path)
            if new:
                link(Page.EVIDENCE, "Open it after", submission=after, file=path)
