"""Reviewers' decisions. Each names the revision that it replaces, so none is lost unseen."""

from collections.abc import Mapping

from sqlalchemy import Connection, and_, bindparam, insert, select, update

from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.review.triage import Approval, Decision, Outcome, Triage, reviewed
from codeoptix_core.store import rows
from codeoptix_core.store.database import Store
from codeoptix_core.store.errors import Conflict
from codeoptix_core.store.tables import approvals, decisions, findings, results, submissions

# Joins a finding, and the submission that it is in, to the decision in force.
CURRENT_DECISION = and_(
    decisions.c.lineage == submissions.c.lineage,
    decisions.c.fingerprint == findings.c.fingerprint,
    decisions.c.is_current,
)


def decide(
    store: Store,
    submission_id: int,
    seen: Mapping[str, int],
    state: Triage,
    *,
    reviewer: str,
    note: str = "",
) -> None:
    """Decide findings here and in every upload of the same agent, past and future.

    `seen` maps each fingerprint to the revision of the decision that the reviewer was shown.
    If any has changed since, this raises `Conflict` and decides none.
    """
    if not seen:
        return
    with store.writing() as connection:
        lineage = rows.submission_row(connection, submission_id).lineage
        current = _current(connection, submission_id)
        for fingerprint, revision in seen.items():
            _require_unchanged(current.get(fingerprint, Decision()), revision)
        connection.execute(
            update(decisions)
            .where(decisions.c.lineage == lineage, decisions.c.fingerprint == bindparam("old"))
            .values(is_current=False),
            [{"old": fingerprint} for fingerprint in seen],
        )
        shared = {"lineage": lineage, "state": state, "note": note, "reviewer": reviewer}
        connection.execute(
            insert(decisions).values(is_current=True, **shared),
            [{"fingerprint": key, "revision": revision + 1} for key, revision in seen.items()],
        )
        just_decided = select(findings.c.submission_id, findings.c.fingerprint).select_from(
            findings.join(submissions).join(decisions, CURRENT_DECISION)
        )
        found = connection.execute(just_decided.where(decisions.c.lineage == lineage))
        for affected in {row.submission_id for row in found if row.fingerprint in seen}:
            _update_reviewed_scores(connection, affected, _current(connection, affected))


def current(store: Store, submission_id: int) -> dict[str, Decision]:
    """The decisions in force on a submission's findings, by fingerprint."""
    with store.reading() as connection:
        return _current(connection, submission_id)


def history(store: Store, submission_id: int, fingerprint: str) -> list[Decision]:
    """Every decision on a finding, newest first."""
    query = (
        select(decisions)
        .join(submissions, submissions.c.lineage == decisions.c.lineage)
        .where(submissions.c.id == submission_id, decisions.c.fingerprint == fingerprint)
        .order_by(decisions.c.revision.desc())
    )
    with store.reading() as connection:
        return [rows.from_row(Decision, row) for row in connection.execute(query)]


def conclude(
    store: Store, submission_id: int, seen: int, state: Outcome, *, reviewer: str, note: str = ""
) -> None:
    """Approve a submission or send it back. `seen` is the revision that the reviewer was shown."""
    with store.writing() as connection:
        rows.submission_row(connection, submission_id)
        latest = next(iter(_approvals(connection, submission_id)), Approval())
        _require_unchanged(latest, seen)
        signed = {"state": state, "note": note, "reviewer": reviewer, "revision": seen + 1}
        connection.execute(insert(approvals), {"submission_id": submission_id, **signed})
        connection.execute(
            update(submissions).where(submissions.c.id == submission_id), {"outcome": state}
        )


def approval_history(store: Store, submission_id: int) -> list[Approval]:
    """Newest first, and empty until somebody concludes."""
    with store.reading() as connection:
        return _approvals(connection, submission_id)


def apply_decisions(connection: Connection, submission_id: int) -> None:
    """Give freshly stored scores the benefit of decisions made earlier."""
    if decided := _current(connection, submission_id):
        _update_reviewed_scores(connection, submission_id, decided)


def _require_unchanged(latest: Decision | Approval, seen: int) -> None:
    if latest.revision != seen:
        raise Conflict(
            f"Nothing was saved: {latest.reviewer or 'another reviewer'} chose "
            f"'{latest.state}' since you last looked. Read their decision, then decide again."
        )


def _current(connection: Connection, submission_id: int) -> dict[str, Decision]:
    query = (
        select(decisions)
        .select_from(findings.join(submissions).join(decisions, CURRENT_DECISION))
        .where(findings.c.submission_id == submission_id)
    )
    return {row.fingerprint: rows.from_row(Decision, row) for row in connection.execute(query)}


def _approvals(connection: Connection, submission_id: int) -> list[Approval]:
    query = select(approvals).where(approvals.c.submission_id == submission_id)
    found = connection.execute(query.order_by(approvals.c.revision.desc()))
    return [rows.from_row(Approval, row) for row in found]


def _update_reviewed_scores(
    connection: Connection, submission_id: int, decided: Mapping[str, Decision]
) -> None:
    after = tuple(
        reviewed(result, decided) for result in rows.load_results(connection, submission_id)
    )
    for position, result in enumerate(after):
        connection.execute(
            update(results)
            .where(results.c.submission_id == submission_id, results.c.position == position)
            .values(reviewed_status=result.status, reviewed_score=result.score)
        )
    row = rows.submission_row(connection, submission_id)
    evaluation = rows.from_row(Evaluation, row, files=(), results=after)
    connection.execute(
        update(submissions)
        .where(submissions.c.id == submission_id)
        .values(reviewed_passed=evaluation.passed, reviewed_score=rows.lowest_score(after))
    )
