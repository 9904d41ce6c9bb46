"""Where one finding stands in a filtered list, so that a link can open the right page of it."""

from sqlalchemy import func, select

from codeoptix_core.store.database import Store
from codeoptix_core.store.findings import FindingFilter
from codeoptix_core.store.tables import decisions, findings, submissions
from codeoptix_core.store.triage import CURRENT_DECISION


def position(
    store: Store, where: FindingFilter, fingerprint: str, submission_id: int | None = None
) -> int | None:
    """Its offset in `findings.page`, or None if the filter leaves it out."""
    column = findings.c
    decided = findings.join(submissions).outerjoin(decisions, CURRENT_DECISION)
    listed = select().select_from(decided if where.states else findings).where(*where.conditions())
    wanted = listed.where(column.fingerprint == fingerprint)
    if submission_id is not None:
        wanted = wanted.where(column.submission_id == submission_id)
    with store.reading() as connection:
        found = connection.execute(wanted.add_columns(column.severity_rank, column.id)).first()
        if found is None:
            return None
        ahead = (column.severity_rank > found.severity_rank) | (
            (column.severity_rank == found.severity_rank) & (column.id < found.id)
        )
        return int(connection.execute(listed.add_columns(func.count()).where(ahead)).scalar_one())
