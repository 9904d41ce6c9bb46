"""The settings as the YAML file that `--config` reads: out of the dashboard, and into it."""

import streamlit as st

from codeoptix_core.behaviors.registry import is_definition
from codeoptix_core.dashboard.behaviors.shared_settings import Configs, SharedSettings
from codeoptix_core.dashboard.widgets import layout, notices
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.engine.config_export import operators_keys, spelt_out
from codeoptix_core.engine.config_file import as_yaml, read_behaviors
from codeoptix_core.intake.text import text_of
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import Limit
from codeoptix_core.review.wording import listed

FILE_NAME = "codeoptix.yaml"


def menu(shared: SharedSettings) -> None:
    if st.button("Settings file", icon=":material/description:"):
        _dialog(shared)


def exported(shared: SharedSettings) -> str:
    return as_yaml(spelt_out(shared.in_force), **operators_keys(shared.in_force))


def edits_in(shared: SharedSettings, name: str, content: bytes) -> Configs:
    """Read an uploaded file, and keep what it says that the operator's settings do not."""
    if (text := text_of(content)) is None:
        raise InputError(f"{name} is not a text file.")
    behaviors = read_behaviors(name, text, operators_keys(shared.operators))
    if not any(behaviors.values()):
        raise InputError(f"{name} holds no settings, so the saved ones stay as they are.")
    usual, edits = spelt_out(shared.operators), {}
    for behavior, config in behaviors.items():
        given = usual.get(behavior, {})
        changes = {key: value for key, value in config.items() if value != given.get(key)}
        if is_definition(config) and config != given:
            edits[behavior] = config
        elif changes:
            edits[behavior] = changes
    return edits


@st.dialog("Settings file", width="medium")
def _dialog(shared: SharedSettings) -> None:
    text = exported(shared)
    st.markdown(
        f"`codeoptix-review evaluate --config {FILE_NAME}` then scores as this page does, "
        "or names what it lacks."
    )
    st.code(text, "yaml", height=280)
    st.download_button(
        "Download",
        text,
        file_name=FILE_NAME,
        mime="application/yaml",
        icon=":material/download:",
        on_click="ignore",
    )
    upload = st.file_uploader(
        "Or replace the settings and rules saved here with a file's",
        max_upload_size=Limit.FILE_MB.maximum,
    )
    if upload is None:
        return
    try:
        edits = edits_in(shared, upload.name, upload.getvalue())
    except InputError as error:
        layout.problem("The file was not read", str(error))
        return
    absent = (name for name in shared.edits if name not in {*edits, *shared.operators.behaviors})
    if lost := [literal(name) for name in absent if shared.is_written_here(name)]:
        st.warning(f"This deletes {listed(lost)}, which the file does not have.")
    if st.button("Replace the settings", type="primary"):
        with notices.attempt("Replaced"):
            shared.save(edits)
        st.rerun()
