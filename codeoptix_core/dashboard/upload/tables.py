"""What was understood, in tables that the user can correct."""

from collections import Counter

import pandas as pd
import streamlit as st
from streamlit.column_config import CheckboxColumn, Column, SelectboxColumn, TextColumn

from codeoptix_core.dashboard.upload.draft import Corrections, Draft, has_own_baseline
from codeoptix_core.dashboard.widgets.picker import row_names
from codeoptix_core.intake.agents import identity_in
from codeoptix_core.model.source import ANALYSED_LANGUAGES, FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import Store, summaries

_BASELINES_LISTED = 200


def _before_edits(key: str, rows: list[dict[str, object]], editable: list[str]) -> pd.DataFrame:
    """Keep the editable columns as they were first shown: the editor lays its edits over them.

    Handed its own edits back, it runs the page once more, which can undo a click's page switch.
    """
    table, first_key = pd.DataFrame(rows), f"{key}-first"
    first = st.session_state.get(first_key)
    if key not in st.session_state or first is None or len(first) != len(table):
        st.session_state[first_key] = first = table[editable]
    return table.assign(**first)


def submission_table(draft: Draft, submissions: list[Submission], task: str) -> None:
    # A task typed above the table changes its rows, so the table starts afresh.
    key = f"found-{draft.id}-{hash(task)}"

    def keep_edits() -> None:
        for index, edits in st.session_state[key]["edited_rows"].items():
            corrections = draft.corrections[index]
            for column, value in edits.items():
                if column == "Score":
                    corrections.included = value
                elif (text := (value or "").strip()) or column != "Name":
                    corrections.labels[column.lower()] = text or None

    rows = [
        _submission_row(one, draft.corrections[index].included)
        for index, one in enumerate(submissions)
    ]
    st.data_editor(
        _before_edits(key, rows, ["Score", "Name", "Agent", "Task"]),
        hide_index=True,
        disabled=["Profile", "Code", "Tests", "Plans", "Skipped"],
        column_config={
            "Score": CheckboxColumn(help="Untick a submission to leave it out."),
            "Name": TextColumn(required=True),
            "Agent": TextColumn(help="Uploads with the same agent are versions of its work."),
        },
        key=key,
        on_change=keep_edits,
        alt="The submissions that were found",
    )


def _submission_row(submission: Submission, included: bool) -> dict[str, object]:
    read = Counter(f.role for f in submission.files if f.status is not FileStatus.SKIPPED)
    return {
        "Score": included,
        "Name": submission.name,
        "Agent": submission.agent or "",
        "Task": submission.task or "",
        "Profile": submission.profile or "",
        "Code": read[Role.CODE],
        "Tests": read[Role.TEST],
        "Plans": len(submission.plans) or read[Role.PLAN],
        "Skipped": len(submission.files) - read.total(),
    }


def submission_details(store: Store, draft: Draft, submissions: list[Submission]) -> None:
    """One submission's profile, baseline and files."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        index = 0
        if len(submissions) > 1:
            names = [f"{number}. {one.name}" for number, one in enumerate(submissions, 1)]
            index = st.selectbox(
                "Submission", range(len(names)), format_func=names.__getitem__, key=draft.id
            )
        submission, corrections = submissions[index], draft.corrections[index]
        key = f"{draft.id}-{index}"
        _profile(submission, corrections, f"profile-{key}")
        if not has_own_baseline(submission):
            _baseline(store, submission, corrections, f"baseline-{key}")
    if submission.files:
        _file_table(submission, corrections, f"files-{key}")


def _profile(submission: Submission, corrections: Corrections, key: str) -> None:
    identity = identity_in(submission.files)
    declared = identity.profiles if identity else ()
    st.session_state[key] = submission.profile
    st.selectbox(
        "Profile",
        list(dict.fromkeys(filter(None, (*declared, submission.profile)))),
        index=None,
        placeholder="None" if declared else "None declared",
        accept_new_options=identity is None,
        help="The profile that the agent ran under. A manifest must declare it.",
        key=key,
        on_change=lambda: corrections.labels.update(profile=st.session_state[key]),
    )


def _baseline(store: Store, submission: Submission, corrections: Corrections, key: str) -> None:
    def newest(search: str) -> list[summaries.Summary]:
        where = summaries.SubmissionFilter(search=search)
        return summaries.page(store, where, order=summaries.Order.NEWEST, limit=_BASELINES_LISTED)

    # Its own earlier versions come first, however old they are.
    stored = {each.id: each for each in newest(submission.agent or submission.name) + newest("")}
    names = dict(zip(stored, row_names(list(stored.values())), strict=True))
    if corrections.baseline_id not in names:
        corrections.baseline_id = None
    st.session_state[key] = corrections.baseline_id
    st.selectbox(
        "Baseline",
        list(names),
        index=None,
        format_func=names.__getitem__,
        placeholder="None",
        help="An earlier version. Tests deleted, skipped or loosened since then are reported.",
        key=key,
        on_change=lambda: setattr(corrections, "baseline_id", st.session_state[key]),
    )
    if corrections.baseline_id is not None:
        only = f"{key}-only"
        st.session_state[only] = corrections.only_change
        st.checkbox(
            "Judge only the change",
            help="Findings that the baseline already had do not count towards the verdict.",
            key=only,
            on_change=lambda: setattr(corrections, "only_change", st.session_state[only]),
        )


def _file_table(submission: Submission, corrections: Corrections, key: str) -> None:
    files = sorted(submission.files, key=lambda file: file.status is FileStatus.SKIPPED)

    def keep_edits() -> None:
        for index, edits in st.session_state[key]["edited_rows"].items():
            corrections.roles[files[index].path] = Role(edits["Role"])

    rows: list[dict[str, object]] = [
        {
            "File": file.path,
            "Role": file.role.value,
            "Lines": len(file.text.splitlines() if file.added_lines is None else file.added_lines),
            "Note": _note(file, submission),
        }
        for file in files
    ]
    st.data_editor(
        _before_edits(key, rows, ["Role"]),
        hide_index=True,
        disabled=["File", "Lines", "Note"],
        column_config={
            "Role": SelectboxColumn(options=[role.value for role in Role], required=True),
            "Lines": Column("Lines added" if submission.is_patch else "Lines"),
        },
        key=key,
        on_change=keep_edits,
        alt="The submission's files and their roles",
    )


def _note(file: SourceFile, submission: Submission) -> str:
    if file.reason:
        return f"{file.status.capitalize()}: {file.reason}"
    if file.role is Role.PLAN and submission.plans:
        return "Replaced by the plan that you added"
    is_read = file.language in ANALYSED_LANGUAGES or file.is_sql or file.is_script
    if file.language and not is_read:
        return f"{file.language} is not analysed, only searched for secrets"
    return ""
