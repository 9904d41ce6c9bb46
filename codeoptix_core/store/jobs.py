"""Background jobs: what each has to do, and how far it has come."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import delete, insert, select, update

from codeoptix_core.store import rows
from codeoptix_core.store.columns import now
from codeoptix_core.store.database import Store
from codeoptix_core.store.errors import NotFound
from codeoptix_core.store.tables import job_work, jobs

# A killed process, or one on a full disk, cannot say that it stopped. Its silence does.
_LONGEST_SILENCE = timedelta(seconds=20)


class JobState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    INTERRUPTED = "interrupted"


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

    @property
    def fraction(self) -> float:
        return self.done / self.total if self.total else 0.0


def create(store: Store, label: str, work: bytes) -> int:
    row = {"label": label, "state": JobState.RUNNING}
    with store.writing() as connection:
        job_id: int = connection.execute(insert(jobs).returning(jobs.c.id), row).scalar_one()
        connection.execute(insert(job_work), {"job_id": job_id, "packed": work})
    return job_id


def get(store: Store, job_id: int) -> Job:
    with store.reading() as connection:
        row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    if row is None:
        raise NotFound(f"There is no job {job_id}; it may have been dismissed.")
    return _job(row)


def recent(store: Store, limit: int = 20) -> list[Job]:
    """Unfinished jobs and then the others, each newest first."""
    query = select(jobs).order_by(jobs.c.state == JobState.DONE, jobs.c.id.desc()).limit(limit)
    with store.reading() as connection:
        return [_job(row) for row in connection.execute(query)]


def work_of(store: Store, job_id: int) -> bytes:
    with store.reading() as connection:
        work = connection.scalar(select(job_work.c.packed).where(job_work.c.job_id == job_id))
    if work is None:
        raise NotFound(f"Job {job_id} has nothing left to do.")
    return bytes(work)


def report(store: Store, job_id: int, done: int, total: int) -> bool:
    """Record that a job is alive, and its progress. False means that it is no longer wanted."""
    with store.writing() as connection:
        changed = connection.execute(
            update(jobs).where(jobs.c.id == job_id),
            {"done": done, "total": total, "heard_at": now()},
        )
        return changed.rowcount == 1


def finish(store: Store, job_id: int, submission_ids: Sequence[int], message: str) -> None:
    values = {"state": JobState.DONE, "message": message, "submission_ids": tuple(submission_ids)}
    with store.writing() as connection:
        connection.execute(update(jobs).where(jobs.c.id == job_id), values)
        connection.execute(delete(job_work).where(job_work.c.job_id == job_id))


def abandon(store: Store, job_id: int, state: JobState, message: str) -> None:
    """End a job that is still running, and keep its work so that it can be run again."""
    with store.writing() as connection:
        connection.execute(
            update(jobs).where(jobs.c.id == job_id, jobs.c.state == JobState.RUNNING),
            {"state": state, "message": message},
        )


def dismiss(store: Store, job_id: int) -> None:
    """Forget a job, which stops it if it is running. What it has saved stays."""
    with store.writing() as connection:
        connection.execute(delete(jobs).where(jobs.c.id == job_id))


def _job(row: rows.AnyRow) -> Job:
    job = rows.from_row(Job, row, state=JobState(row.state))
    if job.state is JobState.RUNNING and now() - row.heard_at > _LONGEST_SILENCE:
        message = "Its process stopped without a word: it was killed, or the disk is full."
        return replace(job, state=JobState.INTERRUPTED, message=message)
    return job
