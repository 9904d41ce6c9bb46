"""The submissions that are an agent's output under one of its profiles."""

from sqlalchemy import Select, func, select

from codeoptix_core.store import summaries
from codeoptix_core.store.database import Store
from codeoptix_core.store.reviewed import COUNTED
from codeoptix_core.store.summaries import SubmissionFilter, Summary
from codeoptix_core.store.tables import findings, submissions

_column = submissions.c
# Output that was marked with a profile but came without a manifest goes by its name.
_AGENT = func.coalesce(_column.agent, _column.name)
_HAS_PROFILE = _column.profile.is_not(None)


def newest_ids(store: Store) -> dict[tuple[str, str], int]:
    """Give the newest output's id for each (agent, profile) that has one."""
    query = select(_AGENT, _column.profile, func.max(_column.id)).where(_HAS_PROFILE)
    with store.reading() as connection:
        rows = connection.execute(query.group_by(_AGENT, _column.profile))
        return {(agent, profile): newest for agent, profile, newest in rows}


def count(store: Store, agent: str | None) -> int:
    with store.reading() as connection:
        counting = select(func.count()).select_from(_newest_per_task(agent).subquery())
        return connection.execute(counting).scalar_one()


def page(store: Store, agent: str | None, *, limit: int, offset: int = 0) -> list[Summary]:
    """List the newest output per agent, task and profile. Each task's profiles are adjacent."""
    order = (_AGENT, _column.task, _column.profile != "normal", _column.profile)
    query = _newest_per_task(agent).order_by(*order).limit(limit).offset(offset)
    with store.reading() as connection:
        ids = list(connection.scalars(query))
    found = summaries.page(store, SubmissionFilter(ids=ids), limit=limit)
    return sorted(found, key=lambda summary: ids.index(summary.id))


def fingerprints_only_in(store: Store, submission_id: int, other_id: int) -> list[str]:
    """List the counted findings of one submission that the other lacks, the gravest first."""
    column = findings.c
    others = select(column.fingerprint).where(column.submission_id == other_id)
    query = (
        select(column.fingerprint)
        .where(column.submission_id == submission_id, COUNTED)
        .where(column.fingerprint.not_in(others))
        .order_by(column.severity_rank.desc(), column.id)
    )
    with store.reading() as connection:
        return list(connection.scalars(query))


def _newest_per_task(agent: str | None) -> Select[int]:
    query = select(func.max(_column.id)).where(_HAS_PROFILE)
    if agent is not None:
        query = query.where(_AGENT.in_([agent]))
    return query.group_by(_AGENT, _column.task, _column.profile)
