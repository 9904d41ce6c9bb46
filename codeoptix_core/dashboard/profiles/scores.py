"""Scores by profile, and the findings that one profile has and another does not."""

from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard import charts, controls, layout
from codeoptix_core.dashboard.item_list import Item, item_list, opened
from codeoptix_core.dashboard.navigation import Page, go, link
from codeoptix_core.dashboard.text import literal
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS, Severity
from codeoptix_core.review.wording import place_text, plural
from codeoptix_core.store import Store, findings, profile_outputs
from codeoptix_core.store.findings import FindingFilter
from codeoptix_core.store.summaries import Summary

_PAGE_SIZE = 20
_FINDINGS_LISTED = 50


def show(store: Store, agents: Sequence[str]) -> None:
    if not agents:
        explanation = (
            "Put what an agent wrote under a profile in `outputs/<profile-id>/` of its folder, or "
            "choose the profile when you upload it. No agent is ever launched from here."
        )
        with layout.empty_state("No output has been scored under a profile", explanation):
            link(Page.UPLOAD, "Upload an agent's output")
        return
    with st.container(width=360):
        agent = controls.choice("Agent", "agent", {name: name for name in agents})
    total = profile_outputs.count(store, agent)
    offset = controls.page_offset(total, _PAGE_SIZE)
    shown = profile_outputs.page(store, agent, limit=_PAGE_SIZE, offset=offset)
    caption = "The newest output under each profile. Click a score or a bar for its evidence."
    with st.card("Scores and findings", caption=caption):
        _board(shown)
        controls.pager(total, _PAGE_SIZE)
    _difference(store, shown)


def _label(output: Summary) -> str:
    return " · ".join(filter(None, (output.agent or output.name, output.task, output.profile)))


def _board(shown: Sequence[Summary]) -> None:
    rows = [_label(output) for output in shown]
    behaviors = list(dict.fromkeys(s.behavior_name for output in shown for s in output.scores))
    cells = {
        (row, behaviors.index(score.behavior_name)): charts.score_cell(score.status, score.score)
        for row, output in enumerate(shown)
        for score in output.scores
    }
    counts = [output.counts for output in shown]
    alt = "Each profile's score for each behavior, and its findings by severity"
    if clicked := charts.scoreboard(rows, behaviors, cells, counts, key="profile-scores", alt=alt):
        row, column = clicked
        if isinstance(column, Severity):
            go(Page.EVIDENCE, submission=shown[row].id, severity=column)
        go(Page.EVIDENCE, submission=shown[row].id, behavior=behaviors[column])


def _difference(store: Store, shown: Sequence[Summary]) -> None:
    def peers(output: Summary) -> list[Summary]:
        work = (output.agent, output.task)
        return [one for one in shown if one is not output and (one.agent, one.task) == work]

    comparable = [output for output in shown if peers(output)]
    if not comparable:
        st.caption("With output under two profiles of one agent, their difference is shown here.")
        return
    with st.card("What one profile adds", caption="Findings that the other does not have."):
        left, right = st.columns(2)
        with left:
            worst = min(comparable, key=lambda one: 1 if one.score is None else one.score)
            output = _pick("Profile", "of", comparable, default=worst)
        with right:
            base = _pick("Compared with", "against", peers(output), default=peers(output)[0])
        _added_findings(store, output, base)


def _pick(label: str, name: str, outputs: Sequence[Summary], default: Summary) -> Summary:
    options = {str(output.id): _label(output) for output in outputs}
    chosen = controls.choice(label, name, options, unset=_label(default))
    return next((output for output in outputs if str(output.id) == chosen), default)


def _added_findings(store: Store, output: Summary, base: Summary) -> None:
    if fingerprint := opened("profile-difference"):
        go(Page.EVIDENCE, submission=output.id, finding=fingerprint)
    added = profile_outputs.fingerprints_only_in(store, output.id, base.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"{literal(str(output.profile))} has **{plural(len(added), 'finding')}** "
            f"that {literal(str(base.profile))} does not.",
            width="stretch",
        )
    if not added:
        return
    where = FindingFilter(submission_ids=[output.id], fingerprints=added[:_FINDINGS_LISTED])
    items = [
        Item(
            id=finding.fingerprint,
            mark=SEVERITY_MARKS[finding.severity],
            colour=SEVERITY_COLOURS[finding.severity],
            label=finding.severity.capitalize(),
            title=finding.rule,
            place=place_text(finding.path, finding.line),
            note=finding.message,
        )
        for finding in (stored.finding for stored in findings.page(store, where))
    ]
    item_list(items, key="profile-difference")
