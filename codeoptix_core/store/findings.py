"""Findings by the page, each with the decision in force, and those attached from other tools."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    bindparam,
    delete,
    func,
    select,
    type_coerce,
)

from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import Severity
from codeoptix_core.review.triage import Decision, Triage
from codeoptix_core.store import rows
from codeoptix_core.store.database import Store
from codeoptix_core.store.reviewed import COUNTED, CURRENT_DECISION
from codeoptix_core.store.searching import any_contains
from codeoptix_core.store.tables import decisions, findings, submissions

Field = Literal["submission_id", "behavior_name", "rule", "severity", "path", "origin", "state"]

_STATE = func.coalesce(decisions.c.state, Triage.OPEN)
_WITH_DECISIONS = findings.join(submissions).outerjoin(decisions, CURRENT_DECISION)


@dataclass(frozen=True, slots=True)
class StoredFinding:
    submission_id: int
    submission_name: str
    behavior_name: str | None  # None if it was attached from another tool: see `finding.origin`.
    counted: bool  # False for advice that nobody has confirmed.
    finding: Finding
    decision: Decision


@dataclass(frozen=True, slots=True)
class FindingFilter:
    """An empty field lets everything through, but what is not counted has to be asked for."""

    submission_ids: Collection[int] = ()
    behaviors: Collection[str] = ()
    rules: Collection[str] = ()
    severities: Collection[Severity] = ()
    paths: Collection[str] = ()
    origins: Collection[str] = ()
    fingerprints: Collection[str] = ()
    except_fingerprints: Collection[str] = ()
    states: Collection[Triage] = ()
    search: str = ""  # Part of the message, path or rule.
    advice: bool = False
    old: bool = False  # Those that a change found there already.
    grouped: bool = False  # Only those that share a group.

    def conditions(self) -> list[ColumnElement[bool]]:
        column = findings.c
        choices: list[tuple[ColumnElement[Any], Collection[object]]] = [
            (column.submission_id, self.submission_ids),
            (column.behavior_name, self.behaviors),
            (column.rule, self.rules),
            (column.severity, self.severities),
            (column.path, self.paths),
            (column.origin, self.origins),
            (column.fingerprint, self.fingerprints),
            (_STATE, self.states),
        ]
        conditions: list[ColumnElement[bool]] = [
            chosen.in_(values) for chosen, values in choices if values
        ]
        if self.except_fingerprints:
            # Written into the statement, because there may be more than a database can bind.
            listed: ColumnElement[Any] = bindparam(
                None, list(self.except_fingerprints), literal_execute=True
            )
            conditions.append(column.fingerprint.not_in(listed))
        if self.grouped:  # Inside a JSON string, these quotes would be escaped.
            conditions.append(type_coerce(column.finding, Text).contains('"group":"'))
        if not self.advice:
            conditions.append(COUNTED)
        if not self.old:
            conditions.append(column.is_new.is_not(False))
        if self.search:
            conditions.append(any_contains(self.search, column.message, column.path, column.rule))
        return conditions


def page(
    store: Store, where: FindingFilter, *, limit: int | None = 50, offset: int = 0
) -> list[StoredFinding]:
    """The gravest first, and otherwise in the engine's order."""
    query = (
        select(
            *findings.c["submission_id", "behavior_name", "finding"],
            COUNTED.label("counted"),
            submissions.c.name.label("submission_name"),
            *decisions.c["state", "note", "reviewer", "decided_at", "revision"],
        )
        .select_from(_WITH_DECISIONS)
        .where(*where.conditions())
        .order_by(findings.c.severity_rank.desc(), findings.c.id)
    )
    with store.reading() as connection:
        return [_stored(row) for row in connection.execute(query.limit(limit).offset(offset))]


def count(store: Store, where: FindingFilter) -> int:
    with store.reading() as connection:
        return int(connection.execute(_select(where, func.count())).scalar_one())


def count_by(store: Store, where: FindingFilter, *fields: Field) -> list[tuple[Any, ...]]:
    """A row for each combination of the fields' values, which ends with its count."""
    groups = [_STATE.label(name) if name == "state" else findings.c[name] for name in fields]
    query = _select(where, *groups, func.count(), by_state="state" in fields).group_by(*groups)
    with store.reading() as connection:
        return [tuple(row) for row in connection.execute(query)]


def position(
    store: Store, where: FindingFilter, fingerprint: str, submission_id: int | None = None
) -> int | None:
    """A finding's offset in `page`, or None if the filter leaves it out."""
    rank, row_id = findings.c.severity_rank, findings.c.id
    wanted = _select(where, rank, row_id).where(findings.c.fingerprint == fingerprint)
    if submission_id is not None:
        wanted = wanted.where(findings.c.submission_id == submission_id)
    with store.reading() as connection:
        found = connection.execute(wanted).first()
        if found is None:
            return None
        ahead = (rank > found.severity_rank) | ((rank == found.severity_rank) & (row_id < found.id))
        return int(connection.execute(_select(where, func.count()).where(ahead)).scalar_one())


def attached_counts(store: Store, submission_ids: Collection[int] = ()) -> dict[str, int]:
    """How many findings each other tool has attached to these submissions, or to all."""
    where = FindingFilter(submission_ids=submission_ids, advice=True)
    query = _select(where, findings.c.origin, func.count()).where(
        findings.c.behavior_name.is_(None)
    )
    with store.reading() as connection:
        return dict(sorted(map(tuple, connection.execute(query.group_by(findings.c.origin)))))


def attach(
    store: Store, submission_id: int, attached: Sequence[Finding], tools: Collection[str] = ()
) -> None:
    """Keep other tools' findings beside ours, in place of earlier ones from the same tools.

    They must already be masked and fingerprinted. They change no score.
    `tools` names those that ran, so that one which found nothing replaces its findings too.
    """
    with store.writing() as connection:
        rows.submission_row(connection, submission_id)
        replace_attached(connection, submission_id, attached, tools)


def replace_attached(
    connection: Connection,
    submission_id: int,
    attached: Sequence[Finding],
    tools: Collection[str] = (),
) -> None:
    connection.execute(
        delete(findings).where(
            findings.c.submission_id == submission_id,
            findings.c.behavior_name.is_(None),
            findings.c.origin.in_({*tools, *(finding.origin for finding in attached)}),
        )
    )
    new_rows = (rows.finding_row(finding, submission_id, None) for finding in attached)
    rows.insert_all(connection, findings, new_rows)


def _select(
    where: FindingFilter, *columns: ColumnElement[Any], by_state: bool = False
) -> Select[*tuple[Any, ...]]:
    source = _WITH_DECISIONS if by_state or where.states else findings
    return select(*columns).select_from(source).where(*where.conditions())


def _stored(row: rows.AnyRow) -> StoredFinding:
    decision = rows.from_row(Decision, row) if row.revision else Decision()
    return rows.from_row(StoredFinding, row, decision=decision)
