"""Add the third verdict and changes. What passed unread becomes incomplete."""

import json
import re
import zlib
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from alembic import op

from codeoptix_core.intake.roles import role_of
from codeoptix_core.model.account import Account, account_for, unanalysed_cause
from codeoptix_core.model.source import FileStatus, Omission, Role, SourceFile, language_of
from codeoptix_core.model.submission import Submission
from codeoptix_core.semantic.roles import settled
from codeoptix_core.store.columns import AnyText, Document

revision = "0002"
down_revision = "0001"

_NOT_WORK = {
    *("version control data", "installed packages", "virtual environment", "cache"),
    "macOS metadata",
}
_CACHE_FOLDER = re.compile(r"(^|/)(\.next|\.nuxt|\.svelte-kit|\.turbo|htmlcov|lcov-report)/$")
_SYNTAX_ERROR = re.compile(r"Syntax error at line (\d+)")
_UNREAD = "The version that scored it did not analyse it. Score it again."

_files = sa.table(
    "files",
    *map(sa.column, ("submission_id", "position", "role", "status", "omission")),
    *(sa.column(name, AnyText) for name in ("path", "reason", "text")),
    sa.column("unread_lines", Document(tuple[tuple[int, int], ...])),
    sa.column("added_lines", Document(frozenset[int])),
)
_submissions = sa.table(
    "submissions",
    *map(sa.column, ("id", "passed", "reviewed_passed", "verdict", "reviewed_verdict")),
    sa.column("account", Document(Account)),
)


def upgrade() -> None:
    _add("submissions", "verdict", sa.String(32), "failed")
    _add("submissions", "reviewed_verdict", sa.String(32), "failed")
    _add("submissions", "is_change", sa.Boolean(), sa.false())
    _add("submissions", "account", sa.Text(), "{}")
    _add("submissions", "diff", sa.Text())
    _add("files", "omission", sa.String(32))
    _add("files", "unread_lines", sa.Text(), "[]")
    _add("files", "old_path", sa.Text())
    _add("results", "whole_status", sa.String(32))
    _add("results", "whole_score", sa.Double())
    _add("findings", "is_new", sa.Boolean())
    _add("approvals", "unread", sa.Text(), "")
    connection = op.get_bind()
    earlier = sa.select(*_submissions.c["id", "passed", "reviewed_passed"])
    for id_, passed, reviewed_passed in connection.execute(earlier).all():
        account = _account(connection, id_)
        unless_failed = "passed" if account.is_complete else "incomplete"
        connection.execute(
            sa.update(_submissions).where(_submissions.c.id == id_),
            {
                "account": account,
                "verdict": unless_failed if passed else "failed",
                "reviewed_verdict": unless_failed if reviewed_passed else "failed",
            },
        )
    op.drop_column("submissions", "passed")
    op.drop_column("submissions", "reviewed_passed")
    _explain_uploads(connection, "originals", "submission_id")
    _explain_uploads(connection, "job_work", "job_id")


def _explain_uploads(connection: sa.Connection, name: str, key: str) -> None:
    """Scoring again must not pass what the first format never kept."""
    table = sa.table(name, sa.column(key), sa.column("packed", sa.LargeBinary))
    for id_ in connection.scalars(sa.select(table.c[key])).all():
        own = table.c[key] == id_
        packed = connection.execute(sa.select(table.c.packed).where(own)).scalar_one()
        data = json.loads(zlib.decompress(packed), object_hook=_as_uploaded_today)
        packed = zlib.compress(json.dumps(data).encode(), level=1)
        connection.execute(sa.update(table).where(own), {"packed": packed})


def _as_uploaded_today(data: dict[str, Any]) -> dict[str, Any]:
    path, text = data.get("path"), data.get("text")
    if not (isinstance(path, str) and isinstance(text, str)):
        return data
    if data.get("status") == "skipped":
        return data | {"omission": _omission(path, data.get("reason", ""))}
    if data.get("role") == "other" and language_of(path, text):
        is_raw = path.lower().endswith(".ipynb")  # It could not be read as a notebook.
        return data | (
            {"omission": Omission.UNREADABLE} if is_raw else {"role": role_of(path, text)}
        )
    return data


def _omission(path: str, reason: str) -> Omission | None:
    """Give the cause of a skipped file."""
    if reason in _NOT_WORK or _CACHE_FOLDER.search(path):
        return Omission.NOT_WORK
    may_be_code = language_of(path) or path.endswith("/") or reason.startswith("an archive")
    return Omission.UNREADABLE if may_be_code else None


def _add(
    table: str,
    name: str,
    kind: sa.types.TypeEngine[Any],
    default: str | sa.False_ | None = None,
) -> None:
    op.add_column(table, sa.Column(name, kind, nullable=default is None, server_default=default))


def _account(connection: sa.Connection, submission_id: int) -> Account:
    """Give each file the cause of its omission, which the first format had only in words."""
    own = _files.c.submission_id == submission_id
    rows = connection.execute(sa.select(_files).where(own).order_by(_files.c.position)).all()
    files = tuple(
        SourceFile(r.path, r.text, Role(r.role), FileStatus(r.status), r.reason, r.added_lines)
        for r in rows
    )
    roles = {file.path: file.role for file in settled(Submission("", files)).files}
    explained = [_explained(file, roles[file.path]) for file in files]
    for row, file in zip(rows, explained, strict=True):
        if file.omission:
            names = ("status", "reason", "omission", "unread_lines")
            connection.execute(
                sa.update(_files).where(own, _files.c.position == row.position),
                {name: getattr(file, name) for name in names},
            )
    return account_for(explained)


def _explained(file: SourceFile, settled_role: Role) -> SourceFile:
    reason = file.reason or ""
    if file.status is FileStatus.SKIPPED:
        return replace(file, omission=_omission(file.path, reason))
    if error := _SYNTAX_ERROR.match(reason):
        # How much the error swallowed was not recorded.
        rest = (int(error[1]), file.text.count("\n") + 1)
        return replace(file, omission=Omission.SYNTAX, unread_lines=(rest,))
    role = role_of(file.path, file.text) if file.role is Role.OTHER else settled_role
    now = replace(file, role=role)
    if cause := unanalysed_cause(now):
        return replace(file, status=FileStatus.PARTIAL, omission=cause[0], reason=cause[1])
    was_not_lowered = file.path.endswith((".vue", ".svelte")) or role is not file.role
    if now.is_analysed and (reason or was_not_lowered):
        reason = _UNREAD if was_not_lowered else reason
        return replace(file, status=FileStatus.PARTIAL, omission=Omission.UNREADABLE, reason=reason)
    return file
