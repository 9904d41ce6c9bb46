"""Writing a behavior in YAML, beside what it would find."""

import streamlit as st

from codeoptix_core.behaviors.registry import is_definition
from codeoptix_core.dashboard import controls, layout, notices
from codeoptix_core.dashboard.behaviors import preview, settings_file
from codeoptix_core.dashboard.behaviors.shared_settings import Configs, SharedSettings
from codeoptix_core.dashboard.behaviors.starters import STARTERS
from codeoptix_core.dashboard.navigation import select
from codeoptix_core.dashboard.text import literal
from codeoptix_core.engine.config_file import as_yaml, read_behaviors
from codeoptix_core.model.errors import InputError
from codeoptix_core.review.wording import listed

_STYLE = "<style>.st-key-editor textarea { font: 0.85rem/1.5 monospace; white-space: pre }</style>"


def show(shared: SharedSettings) -> None:
    own = {name: each for name, each in shared.in_force.behaviors.items() if is_definition(each)}
    starts = STARTERS | {f"edit-{n}": (f"Edit {n}", as_yaml({n: each})) for n, each in own.items()}
    left, right = st.columns([2, 3], gap="medium")
    with left, st.container(key="editor"):
        labels = {key: label for key, (label, _) in starts.items()}
        start = controls.choice("Start from", "start", labels, unset="A call") or "call"
        text = st.text_area(
            "Definition",
            starts[start][1],
            height=400,
            max_chars=100_000,
            key=f"definition-{start}",
            persist_state="session",
            help="The preview follows when you press Ctrl+Enter or click elsewhere.",
        )
        try:
            written, fault = _read(text), ""
        except InputError as error:
            written, fault = {}, str(error)
        with st.container(horizontal=True, gap="xsmall"):
            _save_button(shared, f"definition-{start}")
            settings_file.download(text)
            if shared.is_written_here(edited := start.removeprefix("edit-")) and edited != start:
                _delete_button(shared, edited)
        if replaced := [literal(name) for name in written if name in own]:
            st.caption(f"Saving replaces {listed(replaced)}.")
        st.html(_STYLE)
    with right:
        if fault:
            layout.problem("The definition cannot be used yet", fault)
        else:
            preview.show(shared, written)


def _read(text: str) -> Configs:
    written = read_behaviors("Definition", text)
    if not any(map(is_definition, written.values())):
        raise InputError("Under 'behaviors', name one that has 'custom_rules' or a 'rubric'.")
    return written


def _save_button(shared: SharedSettings, text_key: str) -> None:
    def save() -> None:
        with notices.attempt("Saved"):
            written = _read(st.session_state[text_key])
            shared.save({**shared.edits, **written})
            del st.session_state[text_key]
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
