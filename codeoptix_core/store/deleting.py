"""Deleting submissions, so that nothing of them is left, even when the disk is full."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, delete

from codeoptix_core.store import rows
from codeoptix_core.store.contents import MASKED, ORIGINAL
from codeoptix_core.store.database import Store
from codeoptix_core.store.errors import DiskFull
from codeoptix_core.store.tables import original_files, originals, submissions

_Step = Callable[[Connection, Sequence[int]], None]


def delete_submissions(store: Store, submission_ids: Sequence[int]) -> None:
    try:
        with store.writing() as connection:
            for ids in rows.chunks(submission_ids):
                held = [(texts, texts.used_by(connection, ids)) for texts in (MASKED, ORIGINAL)]
                _delete_rows(connection, ids)
                for texts, text_ids in held:
                    texts.free(connection, text_ids)
    except DiskFull:
        with store.backend.spare_room():
            _delete_gradually(store, submission_ids)
    store.backend.purge()


def _delete_gradually(store: Store, submission_ids: Sequence[int]) -> None:
    """A deletion needs room in the log, so each small step makes room for the next."""
    for step, texts in ((_delete_originals, ORIGINAL), (_delete_rows, MASKED)):
        for ids in rows.chunks(submission_ids):
            _in_steps_that_fit(store, step, ids)
        with store.reading() as connection:
            unused = texts.unused(connection)
        _in_steps_that_fit(store, texts.free, unused)


def _in_steps_that_fit(store: Store, step: _Step, ids: Sequence[int]) -> None:
    try:
        with store.writing() as connection:
            step(connection, ids)
    except DiskFull:
        if len(ids) < 2:
            raise
        middle = len(ids) // 2
        _in_steps_that_fit(store, step, ids[middle:])
        _in_steps_that_fit(store, step, ids[:middle])


def _delete_originals(connection: Connection, submission_ids: Sequence[int]) -> None:
    for table in (originals, original_files):
        connection.execute(delete(table).where(table.c.submission_id.in_(submission_ids)))


def _delete_rows(connection: Connection, submission_ids: Sequence[int]) -> None:
    connection.execute(delete(submissions).where(submissions.c.id.in_(submission_ids)))
