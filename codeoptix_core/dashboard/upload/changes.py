"""Lists what a change touches, before it is scored."""

from collections.abc import Iterator, Sequence

import pandas as pd
import streamlit as st

from codeoptix_core.model.source import Omission, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.wording import plural

_CHANGES_SHOWN = 5


def show_changes(submissions: Sequence[Submission]) -> None:
    changes = [(one, one.baseline) for one in submissions if one.is_change and one.baseline]
    for change, baseline in changes[:_CHANGES_SHOWN]:
        rows = sorted(_touched(change.files, baseline.files))
        old, new = baseline.revision or baseline.name, change.revision or change.name
        span = f"From {old} to {new}" if old != new else change.name
        caption = "Only the findings that this change brought count towards the verdict."
        with st.card("What changed", caption=caption, height="content"):
            if not rows:
                st.text(f"{span}: nothing changed, so there is nothing to judge.")
                continue
            st.text(f"{span}: {plural(len(rows), 'file')} changed.")
            st.dataframe(
                pd.DataFrame(rows, columns=["File", "Change", "Note"]),
                hide_index=True,
                alt="The files that changed",
            )


def _touched(
    files: Sequence[SourceFile], old_files: Sequence[SourceFile]
) -> Iterator[tuple[str, str, str]]:
    before = {file.path: file for file in old_files if file.omission is not Omission.NOT_WORK}
    for file in files:
        old = before.pop(file.old_path or file.path, None)
        note = f"Not read: {file.reason}" if file.reason and not file.text else ""
        if file.omission is Omission.NOT_WORK:
            continue
        if file.old_path:
            yield file.path, f"Renamed from {file.old_path}", note
        elif old is None:
            yield file.path, "Added or edited" if note else "Added", note
        elif (old.text, old.reason) != (file.text, file.reason):
            yield file.path, "Edited", note
    for path in before.keys() - {file.path for file in files}:
        yield path, "Deleted", ""
