"""Taking a reviewer's decision with its note, and showing earlier ones."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta, timezone
from typing import TypeVar

import streamlit as st

from codeoptix_core.dashboard.widgets import notices
from codeoptix_core.dashboard.widgets.components import ASSETS
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.review.triage import Approval, Decision, Outcome, Triage

State = TypeVar("State", Triage, Outcome)

# Each state's verb, icon and colour.
_LOOKS: Mapping[Triage | Outcome, tuple[str, str, str]] = {
    Triage.CONFIRMED: ("Confirm", "flag", "red"),
    Triage.FALSE_POSITIVE: ("False positive", "block", "gray"),
    Triage.ACCEPTED_RISK: ("Accept risk", "shield", "violet"),
    Triage.OPEN: ("Reopen", "undo", "gray"),
    Outcome.APPROVED: ("Approve", "thumb_up", "green"),
    Outcome.SENT_BACK: ("Send back", "reply", "orange"),
    Outcome.PENDING: ("Reopen", "undo", "gray"),
}


def decision_form(
    key: str,
    states: Sequence[State],
    decide: Callable[[State, str], None],
    *,
    stacked: bool = False,
) -> None:
    """Offer a button for each state, beside the note or `stacked` under it.

    `decide` runs before the page is drawn again, so what it has closed over is what the reviewer
    saw. That is how another reviewer's decision is noticed, and why typing must cause no rerun.
    """
    note_key = f"note-{key}"

    def submit(state: State) -> None:
        with notices.attempt(f"Marked as {state.label}"):
            decide(state, st.session_state[note_key].strip())
            st.session_state[note_key] = ""

    with (
        st.form(key, border=False, enter_to_submit=False),
        st.container(horizontal=not stacked, gap="xsmall"),
    ):
        st.html(ASSETS / "decision_form.html", unsafe_allow_javascript=True)
        st.text_input("Note", key=note_key, placeholder="Add a note", label_visibility="collapsed")
        with st.container(horizontal=True, gap="xsmall", width="content", key=f"decide-{key}"):
            for state in states:
                verb, icon, _ = _LOOKS[state]
                st.form_submit_button(
                    verb, icon=f":material/{icon}:", on_click=submit, args=(state,)
                )


def history(decisions: Sequence[Decision] | Sequence[Approval]) -> None:
    """Show the decision in force, which is the first, and fold the others away."""
    if decisions:
        _signed(decisions[0])
    if len(decisions) > 1:
        with st.expander("Earlier decisions", type="compact"):
            for decision in decisions[1:]:
                _signed(decision)


def local_time(moment: datetime) -> str:
    behind = st.context.timezone_offset
    zone = timezone(-timedelta(minutes=behind)) if behind else UTC
    return f"{moment.astimezone(zone):%d %b %Y, %H:%M}"


def _signed(decision: Decision | Approval) -> None:
    _, icon, colour = _LOOKS[decision.state]
    who = f"by {literal(decision.reviewer)}" if decision.reviewer else ""
    when = local_time(decision.decided_at) if decision.decided_at else ""
    with st.container(gap="xxsmall"):
        badge = f":{colour}-badge[:material/{icon}: {decision.state.label.capitalize()}]"
        st.markdown(f"{badge} :small[{who} :gray[{when}]]")
        if decision.note:
            st.text(decision.note)
