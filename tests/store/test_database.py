import os
import stat
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from sqlalchemy import text

from codeoptix_core.store import Conflict, StoreError, database, open_store, settings, summaries
from codeoptix_core.store.tables import metadata
from tests.browser.server import free_port
from tests.store.builders import migration_context, save


def reopen(store):
    database._open.cache_clear()
    return open_store(store.url.render_as_string(hide_password=False))


def test_the_migrations_build_exactly_the_tables(store):
    with store.reading() as connection:
        assert compare_metadata(migration_context(connection), metadata) == []


def test_a_restart_loses_nothing(store):
    save(store, "kept")
    restarted = reopen(store)
    assert [each.name for each in summaries.page(restarted)] == ["kept"]
    restarted.close()


def test_a_store_from_a_newer_version_is_refused(store):
    with store.writing() as connection:
        connection.execute(text("UPDATE codeoptix_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer version"):
        reopen(store)


def test_processes_that_open_a_new_store_at_once_all_succeed():
    command = [sys.executable, "-c", "from codeoptix_core.store import open_store; open_store()"]
    processes = [subprocess.Popen(command) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]


@pytest.mark.skipif(os.name != "posix", reason="File modes are POSIX's.")
def test_only_its_owner_can_read_the_store(tmp_path):
    folder = tmp_path / "data"
    save(open_store(f"sqlite:///{folder}/store.db"))
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.iterdir()]}
    assert modes.pop("data") == 0o700
    assert modes == {f"store.db{ending}": 0o600 for ending in ("", "-wal", "-shm", "-spare")}


def test_the_default_store_is_in_the_users_data_folder(tmp_path, monkeypatch):
    folder = tmp_path / "José's data? 100%"
    monkeypatch.delenv("CODEOPTIX_DATABASE_URL")
    monkeypatch.setattr(database, "user_data_path", lambda name, **_: folder / name)
    open_store()
    assert (folder / "codeoptix-review" / "store.db").stat().st_size > 0


@pytest.mark.parametrize(
    "url", ["store.db", "sqlite://", "sqlite:///:memory:", "mysql://me:hunter2@localhost/db"]
)
def test_an_unusable_url_is_explained_but_not_repeated(url):
    with pytest.raises(StoreError, match="CODEOPTIX_DATABASE_URL must look like") as raised:
        open_store(url)
    assert "hunter2" not in str(raised.value)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match=r"notes\.txt .* not a database"):
        open_store(f"sqlite:///{notes}")
    assert notes.read_text() == "my notes\n" * 100


def test_a_server_that_is_down_is_named_without_the_password():
    pytest.importorskip("psycopg", reason="Needs the 'postgres' extra.")
    with pytest.raises(StoreError, match=r"reviews .*refused") as raised:
        open_store(f"postgres://me:hunter2@127.0.0.1:{free_port()}/reviews")
    assert "hunter2" not in str(raised.value)


def test_settings_edited_by_two_people_keep_the_first_edit(store):
    strict = {"behaviors": {"insecure-code": {"threshold": 0.9, "rules": {"xss": False}}}}
    assert settings.load(store) == settings.SavedSettings({}, 0)
    settings.save(store, strict, seen=0)
    with pytest.raises(Conflict):
        settings.save(store, {}, seen=0)
    assert settings.load(store) == settings.SavedSettings(strict, 1)
