"""Picks a folder in the browser. Streamlit's own uploader hangs at a few thousand files."""

from base64 import b64decode
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

import streamlit as st

from codeoptix_core.dashboard.widgets.components import mount
from codeoptix_core.intake.entries import HEAD_BYTES, Entry
from codeoptix_core.intake.skipping import NEVER_READ, OPENED_ARCHIVES
from codeoptix_core.model.limits import MEGABYTE, Limit

_WIDGET, _PICKED = "upload-folder", "upload-picked-folder"


@dataclass(frozen=True, slots=True)
class PickedFolder:
    id: str
    entries: list[Entry]


def pick_folder() -> PickedFolder | None:
    mount(
        "folder_picker",
        key=_WIDGET,
        data={
            "neverRead": list(NEVER_READ),
            "maxFileBytes": Limit.FILE_MB.maximum * MEGABYTE,
            "mayBeLarge": [".ipynb", *OPENED_ARCHIVES],
            "headBytes": HEAD_BYTES,
            "fileTooLarge": Limit.FILE_MB.excess,
            "maxBytes": Limit.UPLOAD_MB.maximum * MEGABYTE,
            "maxFiles": Limit.FILES.maximum,
            "tooLarge": Limit.UPLOAD_MB.excess,
            "tooMany": Limit.FILES.excess,
        },
        on_picked_change=_remember,
    )
    picked: PickedFolder | None = st.session_state.get(_PICKED)
    return picked


def forget_folder() -> None:
    st.session_state.pop(_PICKED, None)


def _remember() -> None:
    """The files come as an event, since a widget's state is sent again with every rerun."""
    entries = [
        Entry(file["path"], file["size"], partial(b64decode, file["content"]), file.get("failure"))
        for file in st.session_state[_WIDGET]["picked"]["files"]
    ]
    st.session_state[_PICKED] = PickedFolder(uuid4().hex, entries) if entries else None
