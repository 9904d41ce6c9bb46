"""Scores by profile, and the findings that one profile has and another does not."""

from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard.widgets import controls, layout, picker, score_board
from codeoptix_core.dashboard.widgets.item_list import Item, item_list, opened
from codeoptix_core.dashboard.widgets.navigation import Page, go, link, selected_number
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.review.verdict import Verdict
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
        options = {name: name for name in agents}
        agent = controls.choice("Agent", "agent", options, clears=("of", "against", "page"))
    total = profile_outputs.count(store, agent)
    offset = controls.page_offset(total, _PAGE_SIZE)
    shown = profile_outputs.page(store, agent, limit=_PAGE_SIZE, offset=offset)
    caption = "The newest output under each profile. Click a score or a bar for its evidence."
    with st.card("Scores and findings", caption=caption):
        score_board.show(store, shown, list(map(_label, shown)), key="profile-scores")
        controls.pager(total, _PAGE_SIZE)
    # A link keeps its two outputs, though newer ones have taken their place above.
    wanted = filter(None, map(selected_number, ("of", "against")))
    linked = [picker.linked(store, id_) for id_ in wanted]
    _difference(store, list({output.id: output for output in (*shown, *linked)}.values()))


def _label(output: Summary) -> str:
    parts = filter(None, (output.agent or output.name, output.task, output.profile))
    return picker.marked(" · ".join(parts), output)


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
            output = _pick("Profile", "of", comparable, worst, clears=["against"])
        with right:
            base = _pick("Compared with", "against", peers(output), peers(output)[0])
        _added_findings(store, output, base)


def _pick(
    label: str, name: str, outputs: Sequence[Summary], default: Summary, clears: Sequence[str] = ()
) -> Summary:
    options = {output.id: f"{_label(output)} #{output.id}" for output in outputs}
    chosen = controls.one(label, name, options, default.id, clears)
    return next(output for output in outputs if output.id == chosen)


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
    for summary in (output, base):
        if summary.reviewed_verdict is Verdict.INCOMPLETE:
            st.caption(
                f"{literal(str(summary.profile))} is incomplete, and may have more findings."
            )
    if not added:
        return
    where = FindingFilter(
        submission_ids=[output.id], fingerprints=added[:_FINDINGS_LISTED], old=True
    )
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
    if len(added) > _FINDINGS_LISTED:
        st.caption(f"These are the gravest {_FINDINGS_LISTED} of {len(added):,}.")
        link(Page.EVIDENCE, "See all of its findings", submission=output.id)
