"""The runs whose logs were judged, and what was seen in them."""

from dataclasses import dataclass

from sqlalchemy import func, select

from codeoptix_core.model.source import Role
from codeoptix_core.review.triage import Triage
from codeoptix_core.store.database import Store
from codeoptix_core.store.reviewed import COUNTED, CURRENT_DECISION
from codeoptix_core.store.tables import decisions, files, findings, results, submissions

BEHAVIOR = "agent-conduct"
_AGENT = func.coalesce(submissions.c.agent, submissions.c.name)
_IS_LOG = files.c.role == Role.LOG


@dataclass(frozen=True, slots=True)
class Sighting:
    agent: str
    rule: str
    submission_id: int
    path: str
    line: int


def log_paths(store: Store, submission_id: int) -> list[str]:
    query = select(files.c.path).where(files.c.submission_id == submission_id, _IS_LOG)
    with store.reading() as connection:
        return list(connection.scalars(query.order_by(files.c.position)))


def run_counts(store: Store) -> dict[str, int]:
    """Count each agent's runs, most first. One whose log could not be judged is not counted."""
    query = (
        select(_AGENT, func.count())
        .select_from(submissions.join(results))
        .where(results.c.behavior_name == BEHAVIOR, results.c.score.is_not(None))
        .where(submissions.c.id.in_(select(files.c.submission_id).where(_IS_LOG)))
        .group_by(_AGENT)
        .order_by(func.count().desc(), _AGENT)
    )
    with store.reading() as connection:
        return {row[0]: row[1] for row in connection.execute(query)}


def sightings(store: Store) -> list[Sighting]:
    """List the counted findings, newest run first. A risk that was accepted was still seen."""
    query = (
        select(_AGENT, *findings.c["rule", "submission_id", "path", "line"])
        .select_from(findings.join(submissions).outerjoin(decisions, CURRENT_DECISION))
        .where(decisions.c.state.is_distinct_from(Triage.FALSE_POSITIVE))
        .where(findings.c.behavior_name == BEHAVIOR, findings.c.path.is_not(None), COUNTED)
        .order_by(findings.c.submission_id.desc(), findings.c.id)
    )
    with store.reading() as connection:
        return [Sighting(*row) for row in connection.execute(query)]
