"""Submissions by the page, with their scores and counts but not their files or findings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, case, func, select

from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.severity import Severity
from codeoptix_core.review.triage import Outcome
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.store import rows
from codeoptix_core.store.database import Store
from codeoptix_core.store.searching import any_contains
from codeoptix_core.store.tables import results, submissions


@dataclass(frozen=True, slots=True)
class Score:
    behavior_name: str
    status: Status
    score: float | None
    whole_score: float | None  # Set for a change, whose `score` is that of its new findings.
    reviewed_status: Status
    reviewed_score: float | None
    threshold: float
    counts: Mapping[Severity, int]  # Of counted findings.
    advice: int


@dataclass(frozen=True, slots=True)
class Summary:
    id: int
    name: str
    agent: str | None
    task: str | None
    profile: str | None
    lineage: str  # The same for all the versions of one agent's work.
    created_at: datetime
    scored_at: datetime
    is_change: bool
    verdict: Verdict
    score: float | None  # The lowest of `scores`.
    reviewed_verdict: Verdict
    reviewed_score: float | None
    outcome: Outcome
    counts: Mapping[Severity, int]  # Of counted findings.
    advice: int
    scores: tuple[Score, ...]


@dataclass(frozen=True, slots=True)
class SubmissionFilter:
    """A field left at its default lets everything through."""

    ids: Collection[int] | None = None
    search: str = ""  # Part of the name, agent or task.
    agent: str | None = None
    task: str | None = None
    profile: str | None = None
    lineage: str | None = None
    reviewed_verdict: Verdict | None = None
    outcome: Outcome | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        column = submissions.c
        exact = rows.row_of(self, submissions)
        conditions = [column[name] == value for name, value in exact.items() if value is not None]
        if self.ids is not None:
            conditions.append(column.id.in_(self.ids))
        if self.search:
            conditions.append(any_contains(self.search, column.name, column.agent, column.task))
        return conditions


@dataclass(frozen=True, slots=True)
class Totals:
    submissions: int
    verdicts: Mapping[Verdict, int]  # After triage.
    counts: Mapping[Severity, int]


class Order(StrEnum):
    WORST = "worst"
    NEWEST = "newest"
    OLDEST = "oldest"
    NAME = "name"


_ORDERS: dict[Order, tuple[ColumnElement[Any], ...]] = {
    Order.WORST: (
        case(*((submissions.c.reviewed_verdict == each, each.rank) for each in Verdict)),
        submissions.c.critical.desc(),
        submissions.c.score.nulls_last(),
        submissions.c.high.desc(),
        submissions.c.id.desc(),
    ),
    Order.NEWEST: (submissions.c.id.desc(),),
    Order.OLDEST: (submissions.c.id,),
    Order.NAME: (func.lower(submissions.c.name), submissions.c.id),
}
_EVERYTHING = SubmissionFilter()


def page(
    store: Store,
    where: SubmissionFilter = _EVERYTHING,
    *,
    order: Order = Order.WORST,
    limit: int = 50,
    offset: int = 0,
) -> list[Summary]:
    query = select(*rows.SMALL_COLUMNS).where(*where.conditions()).order_by(*_ORDERS[order])
    with store.reading() as connection:
        return _summaries(connection, list(connection.execute(query.limit(limit).offset(offset))))


def get(store: Store, submission_id: int) -> Summary:
    with store.reading() as connection:
        return _summaries(connection, [rows.submission_row(connection, submission_id)])[0]


def totals(store: Store, where: SubmissionFilter = _EVERYTHING) -> Totals:
    sums = (func.coalesce(func.sum(submissions.c[name]), 0).label(name.value) for name in Severity)
    counts = (func.count().filter(submissions.c.reviewed_verdict == v).label(v) for v in Verdict)
    query = select(func.count().label("submissions"), *counts, *sums)
    with store.reading() as connection:
        row = connection.execute(query.where(*where.conditions())).one()
    verdicts = {verdict: row._mapping[verdict.value] for verdict in Verdict}
    return rows.from_row(Totals, row, verdicts=verdicts, counts=_counts(row))


def all_ids(store: Store, where: SubmissionFilter = _EVERYTHING) -> list[int]:
    query = select(submissions.c.id).where(*where.conditions()).order_by(submissions.c.id)
    with store.reading() as connection:
        return list(connection.scalars(query))


def distinct(store: Store, field: Literal["agent", "task", "profile"]) -> list[str]:
    column = submissions.c[field]
    with store.reading() as connection:
        return sorted(connection.scalars(select(column).distinct().where(column.is_not(None))))


def _counts(row: rows.AnyRow) -> dict[Severity, int]:
    return {severity: row._mapping[severity.value] for severity in Severity}


def _summaries(connection: Connection, found: list[rows.AnyRow]) -> list[Summary]:
    scores: dict[int, list[Score]] = {row.id: [] for row in found}
    for row in connection.execute(
        select(*(column for column in results.c if column is not results.c.details))
        .where(results.c.submission_id.in_(scores))
        .order_by(results.c.position)
    ):
        scores[row.submission_id].append(rows.from_row(Score, row, counts=_counts(row)))
    return [
        rows.from_row(Summary, row, counts=_counts(row), scores=tuple(scores[row.id]))
        for row in found
    ]
