import random
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import event

from codeoptix_core.model.source import SourceFile
from codeoptix_core.store import StoreError, open_store, submissions, summaries
from tests.store.builders import save, scored
from tests.store.test_submissions import row_counts


def version(*texts, baseline=None):
    files = tuple(SourceFile(f"{number}.py", text) for number, text in enumerate(texts))
    upload, evaluation = (replace(each, files=files) for each in scored())
    return replace(upload, baseline=baseline), evaluation


def texts_in(store):
    counts = row_counts(store)
    return counts["masked_texts"], counts["original_texts"]


@pytest.fixture
def sqlite(database_url):
    store = open_store(database_url)
    yield store
    store.close()


def test_a_text_is_stored_once_and_goes_with_the_last_that_holds_it(store):
    first = version("same", "same", "old")
    second = version("same", "new", baseline=first[0])
    one, two = (submissions.save(store, *each) for each in (first, second))
    assert texts_in(store) == (3, 3)
    submissions.remove(store, one)
    assert texts_in(store) == (2, 3)
    assert (submissions.load_original(store, two), submissions.load(store, two)) == second
    submissions.remove(store, two)
    assert texts_in(store) == (0, 0)


def test_a_text_that_scoring_again_masks_better_is_freed(store):
    saved = submissions.save(store, *version("missed"))
    submissions.replace_scores(store, saved, version("•••")[1])
    assert texts_in(store) == (1, 1)
    assert submissions.load_file(store, saved, "0.py").text == "•••"


def names_in_a_copy(store, folder):
    copy = open_store(f"sqlite:///{shutil.copy(store.url.database, folder / 'copy.db')}")
    names = [each.name for each in summaries.page(copy)]
    copy.close()
    return names


def test_a_plain_copy_of_an_open_store_is_whole(sqlite, tmp_path):
    save(sqlite, "kept")
    assert names_in_a_copy(sqlite, tmp_path) == ["kept"]


def test_a_reader_that_was_in_the_way_leaves_the_file_whole(sqlite, tmp_path):
    with sqlite.reading() as connection:
        connection.exec_driver_sql("SELECT * FROM submissions").all()
        save(sqlite, "kept")
    assert names_in_a_copy(sqlite, tmp_path) == ["kept"]


def test_deleting_needs_less_room_than_it_frees(sqlite):
    chance = random.Random(1)
    large = version(*(chance.randbytes(4000).hex() for _ in range(100)))
    doomed, kept = submissions.save(sqlite, *large), save(sqlite)
    path = Path(sqlite.url.database)
    before = path.stat().st_size

    def refuse_large_deletions(connection, cursor, statement, parameters, *_):
        if statement.startswith("DELETE") and len(parameters) > 20:
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorname = "SQLITE_FULL"
            raise error

    event.listen(sqlite.backend.engine, "after_cursor_execute", refuse_large_deletions)
    submissions.remove(sqlite, doomed)
    assert (summaries.all_ids(sqlite), texts_in(sqlite)) == ([kept], (1, 1))
    assert path.stat().st_size < before - 1_000_000


def test_a_save_that_would_leave_no_room_to_delete_is_refused(sqlite, monkeypatch):
    usage = shutil.disk_usage(sqlite.url.database)._replace(free=100_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(StoreError, match="disk is full"):
        save(sqlite, code="x" * 200_000)
    assert summaries.all_ids(sqlite) == []
