"""Writing a behavior in YAML, beside what it would find."""

import streamlit as st

from codeoptix_core.behaviors.registry import is_definition
from codeoptix_core.dashboard.behaviors import preview
from codeoptix_core.dashboard.behaviors.drafts import Draft
from codeoptix_core.dashboard.behaviors.settings_file import FILE_NAME
from codeoptix_core.dashboard.behaviors.shared_settings import Configs, SharedSettings
from codeoptix_core.dashboard.behaviors.starters import STARTERS
from codeoptix_core.dashboard.widgets import components, controls, layout, notices
from codeoptix_core.dashboard.widgets.navigation import select
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.engine.config_file import as_yaml, read_behaviors
from codeoptix_core.model.errors import InputError
from codeoptix_core.review.wording import listed

_LONGEST = 100_000
_EDIT = "edit-"


def show(shared: SharedSettings) -> None:
    own = {name: each for name, each in shared.in_force.behaviors.items() if is_definition(each)}
    # A draft outlives the behavior that somebody else deletes.
    starts = {
        start: (f"Edit {draft.edited}", draft.original)
        for start, draft in _drafts().items()
        if draft.edited and draft.is_touched
    }
    starts |= {_EDIT + name: (f"Edit {name}", as_yaml({name: each})) for name, each in own.items()}
    starts = STARTERS | starts
    left, right = st.columns(2, gap="medium")
    with left:
        labels = {key: label for key, (label, _) in starts.items()}
        start = controls.choice("Start from", "start", labels, unset="A call") or "call"
        draft = _draft(shared, start, starts[start][1])
        _text_box(draft)
        try:
            written, fault = _read(draft.text), ""
        except InputError as error:
            written, fault = {}, str(error)
        with st.container(horizontal=True, gap="xsmall"):
            _save_button(shared, start, draft)
            if draft.edited and shared.is_written_here(draft.edited):
                _delete_button(shared, start, draft.edited)
            if draft.is_touched:
                st.button("Discard the draft", type="tertiary", on_click=_discard, args=(start,))
        if taken := [literal(name) for name in written if name in own and name != draft.edited]:
            st.caption(f"Choose another name: a saved behavior has {listed(taken)}.")
    with right:
        if fault:
            layout.problem("The definition cannot be used yet", fault)
        else:
            preview.show(shared, written)


def _drafts() -> dict[str, Draft]:
    """The drafts by where they started, which a visit to another page does not lose."""
    drafts: dict[str, Draft] = st.session_state.setdefault("definition-drafts", {})
    return drafts


def _discard(start: str) -> None:
    _drafts().pop(start, None)


def _draft(shared: SharedSettings, start: str, original: str) -> Draft:
    """Until something is typed, a draft follows what is saved."""
    draft = _drafts().get(start)
    if draft is None or (not draft.is_touched and draft.original != original):
        edited = start.removeprefix(_EDIT) if start.startswith(_EDIT) else None
        draft = _drafts()[start] = Draft(original, original, edited, shared.in_force.behaviors)
    return draft


def _text_box(draft: Draft) -> None:
    components.mount(
        "live_editor",
        key=f"definition-{draft.id}",
        data={"text": draft.text, "label": "Definition", "longest": _LONGEST, "file": FILE_NAME},
        on_text_change=lambda: _take_typing(draft),
    )


def _take_typing(draft: Draft) -> None:
    if (text := st.session_state.get(f"definition-{draft.id}", {}).get("text")) is not None:
        draft.text = text


def _read(text: str) -> Configs:
    written = read_behaviors("Definition", text)
    if not any(map(is_definition, written.values())):
        raise InputError("Under 'behaviors', name one that has 'custom_rules' or a 'rubric'.")
    return written


def _save_button(shared: SharedSettings, start: str, draft: Draft) -> None:
    def save() -> None:
        with notices.attempt("Saved"):
            _take_typing(draft)  # The last keystrokes may arrive together with this click.
            written, latest = _read(draft.text), SharedSettings.load(shared.store)
            latest.save(draft.applied(written, latest))
            _discard(start)
            select(view=None, start=None, behavior=next(iter(written)))

    st.button("Save", type="primary", on_click=save)


def _delete_button(shared: SharedSettings, start: str, name: str) -> None:
    """The operator's own behavior cannot be deleted here, but the changes to it can."""
    stays = name in shared.operators.behaviors

    def forget() -> None:
        with notices.attempt("Reset" if stays else "Deleted"):
            shared.forget(name)
            _discard(start)
            select(view=None, start=None, behavior=name if stays else None)

    if stays:
        with st.popover("Reset", icon=":material/undo:"):
            st.markdown(
                f"The operator's file defines {literal(name)}, so it cannot be deleted here. "
                "You can turn it off, or drop the changes that were saved on this page."
            )
            st.button("Drop the changes", type="primary", on_click=forget)
    else:
        with st.popover("Delete", icon=":material/delete:"):
            st.markdown(f"{literal(name)} will be deleted for everyone.")
            st.button("Delete for good", type="primary", on_click=forget)
