"""Where the work comes from: files, a folder or pasted text."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from codeoptix_core.adapters import AgentOutput
from codeoptix_core.behaviors.snippets import as_submission
from codeoptix_core.dashboard.upload.folder_picker import forget_folder, pick_folder
from codeoptix_core.intake import Batch, Grouping, read_uploads
from codeoptix_core.intake.forms import Form, form_of
from codeoptix_core.intake.reading import read_listing
from codeoptix_core.model.limits import MEGABYTE, Limit

_DETECT = "Detect"
_LANGUAGES = ("Python", "JavaScript", "TypeScript")
_PASTED_NAME = "Pasted"


@dataclass(frozen=True, slots=True)
class Source:
    """Work that is there to be read. It is read again only when `identity` changes."""

    identity: Hashable
    read: Callable[[Grouping], Batch]
    has_folders: bool = False


def choose_source() -> Source | None:
    ways = {"Files": _files, "Folder": _folder, "Paste": _paste}
    way = st.segmented_control(
        "How to add the work",
        list(ways),
        default="Files",
        required=True,
        key="from",
        bind="query-params",
        label_visibility="collapsed",
    )
    if way != "Folder":
        forget_folder()
    return ways[way or "Files"]()


def _files() -> Source | None:
    files = st.file_uploader(
        "A zip or tar.gz, source files, a patch, a predictions file, a chat answer or a notebook",
        accept_multiple_files=True,
        max_upload_size=Limit.UPLOAD_MB.maximum,
        key="upload-work",
    )
    if not files:
        return None
    named = [(file.name, file.getvalue()) for file in files]
    return Source(
        tuple(file.file_id for file in files),
        partial(read_uploads, named),
        has_folders=any(form_of(*upload) is Form.ARCHIVE for upload in named),
    )


def _folder() -> Source | None:
    folder = pick_folder()
    if folder is None:
        return None
    return Source(folder.id, partial(read_listing, folder.entries), has_folders=True)


def _paste() -> Source | None:
    left, right = st.container(key="pasted").columns(2)
    code = left.text_area("Code, a patch or a chat answer", height=220)
    tests = right.text_area("Tests for that code, if any", height=220)
    language = st.selectbox("Language", (_DETECT, *_LANGUAGES), width=200)
    if not code.strip() and not tests.strip():
        return None
    return Source((code, tests, language), lambda _: _read_pasted(code, tests, language))


def _read_pasted(code: str, tests: str, language: str) -> Batch:
    Limit.FILE_MB.check(len(code + tests) / MEGABYTE, "The pasted text")
    upload = f"{_PASTED_NAME}.txt", code.encode(errors="replace")
    if language == _DETECT and not tests.strip() and form_of(*upload) is not Form.PLAIN:
        return read_uploads([upload])
    submission = as_submission(AgentOutput(code, tests, metadata={"language": language}), {})
    return Batch((replace(submission, name=_PASTED_NAME),))
