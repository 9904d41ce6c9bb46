"""Background jobs: what each has to do, and how far it has come."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import Connection, delete, func, insert, select, update

from codeoptix_core.model.masking import Mask
from codeoptix_core.semantic.secrets import secrets_in_text
from codeoptix_core.store import rows
from codeoptix_core.store.columns import now
from codeoptix_core.store.database import Store
from codeoptix_core.store.errors import NotFound, StoreError
from codeoptix_core.store.keys import current_key, key_of
from codeoptix_core.store.tables import job_results, job_work, jobs

# A killed process, or one on a full disk, cannot say that it stopped. Its silence does.
_LONGEST_SILENCE = timedelta(seconds=20)
_STORED = select(func.count()).where(job_results.c.job_id == jobs.c.id).scalar_subquery()
_JOBS = select(jobs, _STORED.label("stored"))


class JobState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    STOPPED = "stopped"  # By a reviewer.


@dataclass(frozen=True, slots=True)
class Step:
    """One submission's place in a job's work."""

    job_id: int
    position: int


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    label: str  # What is being scored, such as "12 submissions".
    state: JobState
    created_at: datetime
    done: int
    total: int
    # Why it stopped or, when it is done, a line for each input that it could not read.
    message: str
    submission_ids: tuple[int, ...]  # Empty until it is done.
    size: int  # How many submissions it was given, or 0 if that was not recorded.
    stored: int  # How many of them are in the store, while it is unfinished.

    @property
    def fraction(self) -> float:
        return self.done / self.total if self.total else 0.0


def create(store: Store, label: str, work: bytes, size: int = 0) -> int:
    row = {"label": _masked(label), "state": JobState.RUNNING, "size": size}
    encrypted = current_key().encrypt(work)
    with store.writing() as connection:
        job_id: int = connection.execute(insert(jobs).returning(jobs.c.id), row).scalar_one()
        connection.execute(insert(job_work), {"job_id": job_id, "packed": encrypted})
    return job_id


def get(store: Store, job_id: int) -> Job:
    with store.reading() as connection:
        row = connection.execute(_JOBS.where(jobs.c.id == job_id)).first()
    if row is None:
        raise NotFound(f"There is no job {job_id}; it may have been dismissed.")
    return _job(row)


def recent(store: Store, limit: int = 20) -> list[Job]:
    """Unfinished jobs and then the others, each newest first."""
    query = _JOBS.order_by(jobs.c.state == JobState.DONE, jobs.c.id.desc()).limit(limit)
    with store.reading() as connection:
        return [_job(row) for row in connection.execute(query)]


def work_of(store: Store, job_id: int) -> bytes:
    with store.reading() as connection:
        work = connection.scalar(select(job_work.c.packed).where(job_work.c.job_id == job_id))
    if work is None:
        raise NotFound(f"Job {job_id} has nothing left to do.")
    return key_of(work).decrypt(work)


def record(connection: Connection, step: Step, submission_id: int) -> None:
    """Count a submission in the transaction that stores it, which a stopped job may not do."""
    if connection.scalar(select(jobs.c.state).where(jobs.c.id == step.job_id)) != JobState.RUNNING:
        raise StoreError(f"Job {step.job_id} was stopped.")
    row = rows.row_of(step, job_results, submission_id=submission_id)
    connection.execute(insert(job_results), row)


def stored_by(store: Store, job_id: int) -> dict[int, int]:
    """Give the ids of the submissions that an unfinished job has stored, by position."""
    query = select(job_results).where(job_results.c.job_id == job_id)
    with store.reading() as connection:
        return {row.position: row.submission_id for row in connection.execute(query)}


def renew(store: Store, job_id: int) -> int:
    """Hand an unfinished job's work and results to a new one, out of its old process's reach."""
    unfinished = (jobs.c.id == job_id, jobs.c.state != JobState.DONE)
    with store.writing() as connection:
        old = connection.execute(select(jobs).where(*unfinished)).first()
        if old is None:
            raise NotFound(f"Job {job_id} has nothing left to do.")
        row = {"label": old.label, "state": JobState.RUNNING, "size": old.size}
        new_id: int = connection.execute(insert(jobs).returning(jobs.c.id), row).scalar_one()
        for table in (job_work, job_results):
            connection.execute(update(table).where(table.c.job_id == job_id).values(job_id=new_id))
        connection.execute(delete(jobs).where(jobs.c.id == job_id))
    return new_id


def report(store: Store, job_id: int, done: int, total: int) -> bool:
    """Record that a job is alive, and its progress. False means that it is no longer wanted."""
    with store.writing() as connection:
        changed = connection.execute(
            update(jobs).where(jobs.c.id == job_id, jobs.c.state == JobState.RUNNING),
            {"done": done, "total": total, "heard_at": now()},
        )
        return changed.rowcount == 1


def finish(store: Store, job_id: int, submission_ids: Sequence[int], message: str) -> None:
    message = _masked(message)
    values = {"state": JobState.DONE, "message": message, "submission_ids": tuple(submission_ids)}
    with store.writing() as connection:
        connection.execute(update(jobs).where(jobs.c.id == job_id), values)
        for table in (job_work, job_results):
            connection.execute(delete(table).where(table.c.job_id == job_id))


def abandon(store: Store, job_id: int, state: JobState, message: str) -> None:
    """End a job that is still running, and keep its work so that it can be run again."""
    with store.writing() as connection:
        connection.execute(
            update(jobs).where(jobs.c.id == job_id, jobs.c.state == JobState.RUNNING),
            {"state": state, "message": _masked(message)},
        )


def stop(store: Store, job_id: int) -> None:
    """Stop a running job. It stays listed, and can be resumed, until it is dismissed."""
    abandon(store, job_id, JobState.STOPPED, "")


def dismiss(store: Store, job_id: int) -> None:
    """Forget a job, which stops it if it is running. What it has saved stays."""
    with store.writing() as connection:
        connection.execute(delete(jobs).where(jobs.c.id == job_id))


def _masked(text: str) -> str:
    """Labels and messages quote the names in an upload, which no engine has masked yet."""
    return Mask(()).including(secrets_in_text(text)).text(text)


def _job(row: rows.AnyRow) -> Job:
    job = rows.from_row(Job, row, state=JobState(row.state))
    if job.state is JobState.RUNNING and now() - row.heard_at > _LONGEST_SILENCE:
        message = "Its process stopped without a word: it was killed, or the disk is full."
        return replace(job, state=JobState.INTERRUPTED, message=message)
    return job
