"""Encrypt uploads, store each text once, and tie a decision on a secret to its value."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import context, op

from codeoptix_core.model.finding import Finding
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import contents
from codeoptix_core.store.columns import AnyText, Document, Moment
from codeoptix_core.store.keys import Key, current_key
from codeoptix_core.store.packing import unpack

revision = "0004"
down_revision = "0003"

_submissions = sa.table(
    "submissions", *map(sa.column, ("id", "digest", "lineage")), sa.column("created_at", Moment)
)
_originals = sa.table("originals", sa.column("submission_id"), sa.column("packed", sa.LargeBinary))
_job_work = sa.table("job_work", sa.column("job_id"), sa.column("packed", sa.LargeBinary))
_files = sa.table(
    "files", *map(sa.column, ("submission_id", "position", "text_id")), sa.column("text", AnyText)
)
_findings = sa.table(
    "findings",
    *map(sa.column, ("id", "submission_id", "behavior_name", "rule", "fingerprint")),
    sa.column("secret_digest"),
    sa.column("finding", Document(Finding)),
)


def upgrade() -> None:
    _add_tables()
    connection = op.get_bind()
    for id_, digest in connection.execute(sa.select(*_submissions.c["id", "digest"])).all():
        key = current_key()
        own = _originals.c.submission_id == id_
        packed = connection.execute(sa.select(_originals.c.packed).where(own)).scalar_one()
        upload = unpack(Submission, packed)
        connection.execute(sa.delete(_originals).where(own))
        contents.save_original(connection, id_, upload, key)
        connection.execute(
            sa.update(_submissions).where(_submissions.c.id == id_), {"digest": key.digest(digest)}
        )
        _share_texts(connection, id_)
        _digest_secrets(connection, id_, upload, key)
    op.drop_column("files", "text")
    op.create_index("ix_files_text_id", "files", ["text_id"])
    for id_ in connection.scalars(sa.select(_job_work.c.job_id)).all():
        own = _job_work.c.job_id == id_
        packed = connection.execute(sa.select(_job_work.c.packed).where(own)).scalar_one()
        encrypted = current_key().encrypt(packed)
        connection.execute(sa.update(_job_work).where(own), {"packed": encrypted})
    _tie_decisions(connection)


def _add_tables() -> None:
    for name, kind in (("masked_texts", sa.Text()), ("original_texts", sa.LargeBinary())):
        op.create_table(
            name,
            sa.Column("id", sa.Integer(), primary_key=True),
            sa.Column("digest", sa.String(64), nullable=False, unique=True),
            sa.Column("content", kind, nullable=False),
        )
    op.create_table(
        "original_files",
        _owner("submission_id", "submissions.id", primary_key=True),
        sa.Column("text_id", sa.Integer(), primary_key=True, index=True),
    )
    op.create_table(
        "job_results",
        _owner("job_id", "jobs.id", primary_key=True),
        sa.Column("position", sa.Integer(), primary_key=True),
        _owner("submission_id", "submissions.id", index=True),
    )
    for table, name, type_, default in (
        ("files", "text_id", sa.Integer, "0"),
        ("findings", "secret_digest", sa.String(64), ""),
        ("jobs", "size", sa.Integer, "0"),
    ):
        op.add_column(table, sa.Column(name, type_, nullable=False, server_default=default))


def _owner(name: str, target: str, **options: Any) -> sa.Column[int]:
    owner = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), owner, nullable=False, **options)


def _share_texts(connection: sa.Connection, submission_id: int) -> None:
    own = _files.c.submission_id == submission_id
    if files := connection.execute(sa.select(*_files.c["position", "text"]).where(own)).all():
        ids = contents.add_masked(connection, (file.text for file in files))
        connection.execute(
            sa.update(_files).where(own, _files.c.position == sa.bindparam("at")),
            [{"at": file.position, "text_id": ids[file.text], "text": ""} for file in files],
        )


def _digest_secrets(
    connection: sa.Connection, submission_id: int, upload: Submission, key: Key
) -> None:
    """The first format kept nothing of a secret's value, so the engine finds it again."""
    column = _findings.c
    stored = connection.execute(
        sa.select(column.id, column.finding).where(
            column.submission_id == submission_id,
            column.behavior_name == "insecure-code",
            column.rule == "hardcoded-secret",
        )
    ).all()
    if not stored:
        return
    from codeoptix_core import engine  # Slow to import, and every start loads this file.

    paths = {row.finding.path for row in stored}
    files = tuple(file for file in (*upload.files, *upload.plans) if file.path in paths)
    part = Submission(upload.name, files, is_patch=upload.is_patch)
    results = engine.evaluate(part, engine.Settings(only=("insecure-code",))).results
    found = [each for result in results for each in result.findings if each.secret_digest]
    by_fingerprint = {each.fingerprint: each for each in found}
    by_place = {(each.rule, each.path, each.line): each for each in found}
    for id_, old in stored:
        if new := by_fingerprint.get(old.fingerprint, by_place.get((old.rule, old.path, old.line))):
            digest = key.digest(new.secret_digest)
            values = {"secret_digest": digest, "finding": replace(old, secret_digest=digest)}
            connection.execute(sa.update(_findings).where(column.id == id_), values)


def _tie_decisions(connection: sa.Connection) -> None:
    """A decision keeps the values that were stored when it was made. Later ones are undecided."""
    columns: list[sa.Column[Any]] = [
        sa.Column("lineage", sa.String(64), primary_key=True),
        sa.Column("fingerprint", sa.Text(), primary_key=True),
        sa.Column("secret_digest", sa.String(64), primary_key=True),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), primary_key=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("decided_at", Moment(), nullable=False),
    ]
    kept = (sa.column(each.name, each.type) for each in columns if each.name != "secret_digest")
    histories = defaultdict(list)
    for row in connection.execute(sa.select(sa.table("decisions", *kept))).all():
        histories[row.lineage, row.fingerprint].append(row)
    op.drop_table("decisions")
    decisions = op.create_table("decisions", *columns)
    for (lineage, fingerprint), history in histories.items():
        last = max(row.decided_at for row in history)
        for digest in _values_decided(connection, lineage, fingerprint, last):
            copies = [{**row._mapping, "secret_digest": digest} for row in history]
            connection.execute(sa.insert(decisions), copies)


def _values_decided(
    connection: sa.Connection, lineage: str, fingerprint: str, decided_at: datetime
) -> set[str]:
    column = _submissions.c
    holders = connection.execute(
        sa.select(column.id, column.created_at, _findings.c.secret_digest)
        .join_from(_findings, _submissions, _findings.c.submission_id == column.id)
        .where(column.lineage == lineage, _findings.c.fingerprint == fingerprint)
        .order_by(column.id)
    ).all()
    # If what the reviewer saw has been deleted, the next version is the nearest thing to it.
    seen = [row for row in holders if row.created_at <= decided_at] or holders[:1]
    digests = {row.secret_digest for row in seen}
    stale = context.config.attributes["stale"]
    stale.update(row.id for row in holders if row.secret_digest not in digests)
    return digests or {""}
