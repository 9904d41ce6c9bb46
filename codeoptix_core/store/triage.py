"""Reviewers' decisions. Each names the revision that it replaces, so none is lost unseen."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, and_, bindparam, func, insert, select, update

from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.matching import moved_findings
from codeoptix_core.review.triage import Approval, Decision, Outcome, Triage, reviewed
from codeoptix_core.review.verdict import charged, how_much_was_read, verdict_of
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
_DECIDED = findings.join(submissions).join(decisions, CURRENT_DECISION)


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
    signed = {"state": state, "note": note, "reviewer": reviewer}
    with store.writing() as connection:
        lineage = rows.submission_row(connection, submission_id).lineage
        affected: set[int] = set()
        for fingerprints in rows.chunks(seen):
            in_force = and_(
                decisions.c.lineage == lineage,
                decisions.c.fingerprint.in_(fingerprints),
                decisions.c.is_current,
            )
            for row in connection.execute(select(decisions).where(in_force)).all():
                _require_unchanged(rows.from_row(Decision, row), seen[row.fingerprint])
            connection.execute(update(decisions).where(in_force).values(is_current=False))
            connection.execute(
                insert(decisions).values(lineage=lineage, is_current=True, **signed),
                [{"fingerprint": key, "revision": seen[key] + 1} for key in fingerprints],
            )
            affected.update(
                connection.scalars(
                    select(findings.c.submission_id).select_from(_DECIDED).where(in_force)
                )
            )
        for submission_ids in rows.chunks(affected):
            _update_reviewed_scores(connection, submission_ids)


def current(store: Store, submission_id: int) -> dict[str, Decision]:
    """The decisions in force on a submission's findings, by fingerprint."""
    with store.reading() as connection:
        return _current(connection, [submission_id])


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
        account = rows.submission_row(connection, submission_id, submissions.c.account).account
        is_blind = state is Outcome.APPROVED and not account.is_complete
        latest = next(iter(_approvals(connection, submission_id)), Approval())
        _require_unchanged(latest, seen)
        signed = {"state": state, "note": note, "reviewer": reviewer, "revision": seen + 1}
        signed["unread"] = how_much_was_read(account) if is_blind else ""
        connection.execute(insert(approvals), {"submission_id": submission_id, **signed})
        connection.execute(
            update(submissions).where(submissions.c.id == submission_id), {"outcome": state}
        )


def approval_history(store: Store, submission_id: int) -> list[Approval]:
    """Newest first, and empty until somebody concludes."""
    with store.reading() as connection:
        return _approvals(connection, submission_id)


def follow_moves(connection: Connection, submission_id: int, evaluation: Evaluation) -> None:
    """Give a finding whose file was renamed the decisions that were made under the old name."""
    row = rows.submission_row(connection, submission_id)
    of_lineage = decisions.c.lineage == row.lineage
    decided = set(connection.scalars(select(decisions.c.fingerprint).where(of_lineage).distinct()))
    if not decided:
        return
    found = [finding for result in evaluation.results for finding in result.findings]
    paths = {file.path for file in evaluation.files}
    moved = moved_findings(_previous_findings(connection, row), found, paths)
    former = {key: earlier.fingerprint for key, earlier in moved.items()}
    former |= {f.fingerprint: f.former_fingerprint for f in found if f.former_fingerprint}
    for fingerprint, old in former.items():
        if old in decided and fingerprint not in decided:
            earlier = select(decisions).where(of_lineage, decisions.c.fingerprint == old)
            copies = (
                {**each._mapping, "fingerprint": fingerprint}
                for each in connection.execute(earlier).all()
            )
            rows.insert_all(connection, decisions, copies)


def _previous_findings(connection: Connection, row: rows.AnyRow) -> list[Finding]:
    column = submissions.c
    previous = select(func.max(column.id)).where(
        column.id < row.id,
        column.lineage == row.lineage,
        column.task.is_not_distinct_from(row.task),
        column.profile.is_not_distinct_from(row.profile),
    )
    query = select(findings.c.finding).where(findings.c.submission_id == previous.scalar_subquery())
    return list(connection.scalars(query.order_by(findings.c.id)))


def apply_decisions(connection: Connection, submission_id: int) -> None:
    """Give freshly stored scores the benefit of decisions made earlier."""
    if _current(connection, [submission_id]):
        _update_reviewed_scores(connection, [submission_id])


def _require_unchanged(latest: Decision | Approval, seen: int) -> None:
    if latest.revision != seen:
        raise Conflict(
            f"Nothing was saved: {latest.reviewer or 'another reviewer'} chose "
            f"'{latest.state.label}' since you last looked. Read their decision, then decide again."
        )


def _current(connection: Connection, submission_ids: Sequence[int]) -> dict[str, Decision]:
    query = (
        select(decisions).select_from(_DECIDED).where(findings.c.submission_id.in_(submission_ids))
    )
    return {row.fingerprint: rows.from_row(Decision, row) for row in connection.execute(query)}


def _approvals(connection: Connection, submission_id: int) -> list[Approval]:
    query = select(approvals).where(approvals.c.submission_id == submission_id)
    found = connection.execute(query.order_by(approvals.c.revision.desc()))
    return [rows.from_row(Approval, row) for row in found]


def _update_reviewed_scores(connection: Connection, submission_ids: Sequence[int]) -> None:
    """The submissions must be of one lineage, and so share their decisions."""
    decided = _current(connection, submission_ids)
    scored = rows.load_results(connection, submission_ids)
    result_rows, submission_rows = [], []
    query = select(*rows.SMALL_COLUMNS, submissions.c.account)
    for row in connection.execute(query.where(submissions.c.id.in_(submission_ids))):
        after = tuple(charged(reviewed(result, decided)) for result in scored[row.id])
        result_rows += [
            {"of": row.id, "at": at, "reviewed_status": each.status, "reviewed_score": each.score}
            for at, each in enumerate(after)
        ]
        verdict = verdict_of(rows.from_row(Evaluation, row, files=(), results=after))
        submission_rows.append(
            {"of": row.id, "reviewed_verdict": verdict, "reviewed_score": rows.lowest_score(after)}
        )
    connection.execute(
        update(submissions).where(submissions.c.id == bindparam("of")), submission_rows
    )
    if result_rows:
        connection.execute(
            update(results).where(
                results.c.submission_id == bindparam("of"), results.c.position == bindparam("at")
            ),
            result_rows,
        )
