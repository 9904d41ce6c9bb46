"""The settings as the YAML file that `--config` reads: out of the dashboard, and into it."""

import streamlit as st

from codeoptix_core.dashboard import layout, notices
from codeoptix_core.dashboard.behaviors.shared_settings import SharedSettings
from codeoptix_core.engine.config_file import as_yaml, read_behaviors
from codeoptix_core.intake.text import text_of
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import Limit
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD


def menu(shared: SharedSettings) -> None:
    if st.button("Settings file", icon=":material/description:"):
        _dialog(shared)


def download(text: str) -> None:
    st.download_button(
        "Download",
        text,
        file_name="codeoptix.yaml",
        mime="application/yaml",
        icon=":material/download:",
        on_click="ignore",
    )


@st.dialog("Settings file", width="medium")
def _dialog(shared: SharedSettings) -> None:
    settings = shared.in_force
    usual = {
        name: {"enabled": True, "threshold": DEFAULT_THRESHOLD, "strict_mode": False}
        for name in ("insecure-code", "vacuous-tests", "plan-drift")
    }
    text = as_yaml(usual | {n: usual.get(n, {}) | dict(c) for n, c in settings.behaviors.items()})
    st.markdown(
        "`codeoptix-review evaluate --config codeoptix.yaml` then scores as this page does."
    )
    st.code(text, "yaml", height=280)
    download(text)
    upload = st.file_uploader(
        "Or replace the settings and rules saved here with a file's",
        max_upload_size=Limit.FILE_MB.maximum,
    )
    if upload is None:
        return
    try:
        if (uploaded := text_of(upload.getvalue())) is None:
            raise InputError(f"{upload.name} is not a text file.")
        behaviors = read_behaviors(upload.name, uploaded)
    except InputError as error:
        layout.problem("The file was not read", str(error))
        return
    if st.button("Replace the settings", type="primary"):
        with notices.attempt("Replaced"):
            shared.save(behaviors)
        st.rerun()
