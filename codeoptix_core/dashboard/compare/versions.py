"""Two versions: which findings are new, fixed or unchanged, and what changed in the code."""

from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard.compare import choosing
from codeoptix_core.dashboard.compare.score_charts import by_behavior, is_incomplete, score_label
from codeoptix_core.dashboard.widgets import charts, controls, item_list
from codeoptix_core.dashboard.widgets.item_list import Item
from codeoptix_core.dashboard.widgets.navigation import Page, go, link, select, selected_number
from codeoptix_core.dashboard.widgets.source_view import source_view
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.model.diff import ChangeKind, FileChange, compare
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.model.source import SourceFile
from codeoptix_core.review.changes import Fate, FindingChange, finding_changes
from codeoptix_core.review.triage import Decision, Triage
from codeoptix_core.review.wording import (
    place_text,
    plural,
    score_text,
    severity_counts,
)
from codeoptix_core.store import Store, comparisons, standing, submissions, triage
from codeoptix_core.store.summaries import Summary

_PAGE_SIZE = 50
_HEIGHT = 520


def versions(store: Store) -> None:
    before_id, after_id = _chosen(store)
    if before_id == after_id:
        st.info("Choose two different submissions.", icon=Page.COMPARE.icon)
        return
    before, after = (submissions.load(store, id_, with_text=False) for id_ in (before_id, after_id))
    changes = finding_changes(before, after)
    earlier, later = (choosing.with_ids(store, [id_])[0] for id_ in (before_id, after_id))
    _scores(earlier, later)
    _cautions(store, earlier, later)
    _fates(changes)
    listing, code = st.columns([2, 3])
    with listing:
        _findings(store, changes, before_id, after_id)
    with code:
        _code(store, before_id, after_id)


def _chosen(store: Store) -> tuple[int, int]:
    """By default the latest revision of any work or, failing that, the two newest submissions."""
    left, right, searching = st.columns([3, 3, 2])
    with searching:
        search = controls.search("Search", "Narrow these two lists")
    linked = filter(None, (choosing.linked(store, name) for name in ("before", "after")))
    revision = comparisons.latest_revision(store, selected_number("after"))
    wanted = [*(revision or ()), *(summary.id for summary in linked)]
    found = choosing.newest(store, search) or choosing.newest(store, "")
    options = choosing.labels([*found, *choosing.with_ids(store, wanted)])
    with right:
        after = controls.one("After", "after", options, revision[1] if revision else found[0].id)
    others = (id_ for id_ in options if id_ != after)
    with left:
        default = revision[0] if revision else next(others, after)
        return controls.one("Before", "before", options, default), after


def _scores(before: Summary, after: Summary) -> None:
    earlier = by_behavior(before)
    # A gain means little unless both were read, and both are changes or both whole projects.
    is_fair = before.is_change == after.is_change and not any(map(is_incomplete, (before, after)))
    with st.container(horizontal=True):
        verdicts = (each.reviewed_verdict.word for each in (before, after))
        is_triaged = any(each.verdict is not each.reviewed_verdict for each in (before, after))
        label = "Verdict after triage" if is_triaged else "Verdict"
        st.metric(label, " → ".join(verdicts), border=True, height="stretch", width="content")
        for new in after.scores:
            old = earlier.get(new.behavior_name)
            was = score_label(before, old) if old else "not run"
            gain = None
            if is_fair and old and old.score is not None and new.score is not None:
                gain = round(float(score_text(new.score)) - float(score_text(old.score)), 2)
            st.metric(
                literal(new.behavior_name),
                f"{was} → {score_label(after, new)}",
                f"{gain:+.2f}" if gain else None,
                border=True,
                height="stretch",
                width="content",
            )


def _cautions(store: Store, before: Summary, after: Summary) -> None:
    reasons = standing.reasons_beyond_scores(store, [before.id, after.id])
    for side, summary in {"Before": before, "After": after}.items():
        if summary.id in reasons:
            st.text(f"{side}: {reasons[summary.id]}")
        if summary.is_change:
            st.text(f"{side}: This is a change, so its scores are those of its new findings.")
    if before.task != after.task:
        st.text("These two are for different tasks, so neither is a version of the other.")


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
            key="fates",
            alt="New, fixed and unchanged findings by severity",
        )
    if clicked:
        select(fate=list(by_fate)[clicked[0]], page=None)


def _findings(store: Store, changes: Sequence[FindingChange], before: int, after: int) -> None:
    with st.card("Findings", caption="Click one for its evidence."):
        fate = controls.choice("Show", "fate", {fate.value: fate.label for fate in Fate})
        listed = [change for change in changes if fate in (None, change.fate)]
        if not listed:
            st.caption("There are none.")
            return
        offset = controls.page_offset(len(listed), _PAGE_SIZE)
        shown = {each.finding.fingerprint: each for each in listed[offset : offset + _PAGE_SIZE]}
        decided = {False: triage.current(store, before), True: triage.current(store, after)}
        items = [_item(one, decided[one.fate.is_current].get(key)) for key, one in shown.items()]
        item_list.item_list(items, key="changes", height=_HEIGHT)
        controls.pager(len(listed), _PAGE_SIZE)
    if opened := shown.get(item_list.opened("changes") or ""):
        owner = after if opened.fate.is_current else before
        old = 1 if opened.finding.is_new is False else None
        go(Page.EVIDENCE, submission=owner, finding=opened.finding.fingerprint, old=old)


def _item(change: FindingChange, decision: Decision | None) -> Item:
    finding = change.finding
    state = decision.state if decision else Triage.OPEN
    return Item(
        id=finding.fingerprint,
        mark=SEVERITY_MARKS[finding.severity],
        colour=SEVERITY_COLOURS[finding.severity],
        label=f"{change.fate.label}, {finding.severity}",
        title=finding.message,
        place=place_text(finding.path, finding.line),
        tags=(finding.rule,) if state is Triage.OPEN else (finding.rule, state.label),
        dimmed=state.dismisses,
    )


def _code(store: Store, before: int, after: int) -> None:
    paths = comparisons.changed_paths(store, before, after)
    with st.card("Code", caption=f"{plural(len(paths), 'file')} changed. Secrets are masked."):
        if not paths:
            return
        path = controls.one("File", "path", {path: path for path in paths}, paths[0], clears=())
        old, new = (submissions.load_file(store, id_, path) for id_ in (before, after))
        file = new or SourceFile(path, "")
        change = FileChange(path, ChangeKind.EDITED, *compare(old.text if old else "", file.text))
        source_view(file, change=change, key="diff", height=_HEIGHT - 80)
        with st.container(horizontal=True):
            if old:
                link(Page.EVIDENCE, "Open it before", submission=before, file=path)
            if new:
                link(Page.EVIDENCE, "Open it after", submission=after, file=path)
