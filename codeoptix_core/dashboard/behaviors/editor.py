"""Writing a behavior in YAML, beside what it would find."""

import streamlit as st

from codeoptix_core.behaviors.registry import is_definition
from codeoptix_core.dashboard import components, controls, layout, notices
from codeoptix_core.dashboard.behaviors import preview, settings_file
from codeoptix_core.dashboard.behaviors.shared_settings import Configs, SharedSettings
from codeoptix_core.dashboard.behaviors.starters import STARTERS
from codeoptix_core.dashboard.navigation import select
from codeoptix_core.dashboard.text import literal
from codeoptix_core.engine.config_file import as_yaml, read_behaviors
from codeoptix_core.model.errors import InputError
from codeoptix_core.review.wording import listed

_LONGEST = 100_000


def show(shared: SharedSettings) -> None:
    own = {name: each for name, each in shared.in_force.behaviors.items() if is_definition(each)}
    starts = STARTERS | {f"edit-{n}": (f"Edit {n}", as_yaml({n: each})) for n, each in own.items()}
    left, right = st.columns(2, gap="medium")
    with left:
        labels = {key: label for key, (label, _) in starts.items()}
        start = controls.choice("Start from", "start", labels, unset="A call") or "call"
        text = _typed(start, starts[start][1])
        try:
            written, fault = _read(text), ""
        except InputError as error:
            written, fault = {}, str(error)
        with st.container(horizontal=True, gap="xsmall"):
            _save_button(shared, start, text)
            settings_file.download(text)
            if shared.is_written_here(edited := start.removeprefix("edit-")) and edited != start:
                _delete_button(shared, edited)
        if replaced := [literal(name) for name in written if name in own]:
            st.caption(f"Saving replaces {listed(replaced)}.")
    with right:
        if fault:
            layout.problem("The definition cannot be used yet", fault)
        else:
            preview.show(shared, written)


def _drafts() -> dict[str, str]:
    """What has been typed and not saved, which a visit to another page does not lose."""
    drafts: dict[str, str] = st.session_state.setdefault("definition-drafts", {})
    return drafts


def _typed(start: str, original: str) -> str:
    key, text = f"definition-{start}", _drafts().get(start, original)
    components.mount(
        "live_editor",
        key=key,
        data={"text": text, "label": "Definition", "longest": _LONGEST},
        on_text_change=lambda: _drafts().update({start: st.session_state[key]["text"] or ""}),
    )
    return text


def _read(text: str) -> Configs:
    written = read_behaviors("Definition", text)
    if not any(map(is_definition, written.values())):
        raise InputError("Under 'behaviors', name one that has 'custom_rules' or a 'rubric'.")
    return written


def _save_button(shared: SharedSettings, start: str, text: str) -> None:
    def save() -> None:
        with notices.attempt("Saved"):
            # The box may have reported its last keystrokes together with this click.
            written = _read(st.session_state.get(f"definition-{start}", {}).get("text") or text)
            shared.save({**shared.edits, **written})
            _drafts().pop(start, None)
            select(view=None, start=None, behavior=next(iter(written)))

    st.button("Save", type="primary", on_click=save)


def _delete_button(shared: SharedSettings, name: str) -> None:
    def delete() -> None:
        with notices.attempt("Deleted"):
            shared.forget(name)
            select(view=None, start=None, behavior=None)

    with st.popover("Delete", icon=":material/delete:"):
        st.markdown(f"{literal(name)} will be deleted for everyone.")
        st.button("Delete for good", type="primary", on_click=delete)
