"""Deciding findings, one cause at a time or all that match the filters."""

from collections.abc import Sequence

import streamlit as st

from codeoptix_core.dashboard.auth import sign_in
from codeoptix_core.dashboard.evidence.queue import Queue, move_to
from codeoptix_core.dashboard.widgets.decision_form import decision_form, history
from codeoptix_core.dashboard.widgets.navigation import select
from codeoptix_core.review.triage import Triage
from codeoptix_core.review.wording import plural
from codeoptix_core.store import Conflict, Store, findings, triage
from codeoptix_core.store.findings import FindingFilter, StoredFinding

_DECISIONS = (Triage.CONFIRMED, Triage.FALSE_POSITIVE, Triage.ACCEPTED_RISK)


def singly(store: Store, queue: Queue) -> None:
    stored = queue.current
    fingerprint = stored.finding.fingerprint
    members = queue.group_of(stored)
    alone_key = f"alone-{stored.submission_id}-{fingerprint}"

    def decide(state: Triage, note: str) -> None:
        following = queue.at(queue.position + 1)
        if is_alone := len(members) > 1 and st.session_state.get(alone_key):
            following = next(each for each in members if each is not stored)
        try:
            _decide(store, [stored] if is_alone else members, state, note)
        except Conflict:
            # Stay on this finding, which a filter on decisions would now hide.
            select(decision=None, finding=fingerprint, of=stored.submission_id)
            raise
        # A filter on decisions no longer lists this finding, so it cannot stay open.
        if queue.where.states or (following and state is not Triage.OPEN):
            move_to(following)

    with st.container(key="triage", gap="xsmall"):
        history(triage.history(store, stored.submission_id, fingerprint))
        states = [state for state in (*_DECISIONS, Triage.OPEN) if state != stored.decision.state]
        if len(members) > 1:
            st.checkbox(f"Decide only this place, not all {len(members):,}", key=alone_key)
        decision_form(f"triage-{stored.submission_id}-{fingerprint}", states, decide)


def in_bulk(store: Store, where: FindingFilter, queue: Queue) -> None:
    total = queue.total + len(queue.where.except_fingerprints)
    # Decisions are saved whole or not at all for one submission, so bulk stays within one.
    if total < 2 or not where.submission_ids:
        return
    panel = st.popover(f"Mark all {total:,}", size="small", key="bulk", on_change="rerun")
    if not panel.open:
        return
    matching = findings.page(store, where, limit=None)
    decided = sum(stored.decision.state is not Triage.OPEN for stored in matching)

    def decide(state: Triage, note: str) -> None:
        _decide(store, matching, state, note)
        st.session_state["bulk"] = False

    with panel:
        st.markdown(f"Decide the **{plural(len(matching), 'finding')}** that match the filters.")
        if decided:
            st.caption(f"This replaces {plural(decided, 'earlier decision')}.")
        states = [*_DECISIONS, Triage.OPEN] if decided else _DECISIONS
        decision_form("triage-bulk", states, decide, stacked=True)


def _decide(store: Store, shown: Sequence[StoredFinding], state: Triage, note: str) -> None:
    seen = {stored.finding.fingerprint: stored.decision.revision for stored in shown}
    reviewer = sign_in.reviewer()
    triage.decide(store, shown[0].submission_id, seen, state, reviewer=reviewer, note=note)
