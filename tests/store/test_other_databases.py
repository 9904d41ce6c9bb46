"""Databases that are not as the store would like them."""

import os
import sqlite3
import uuid
from contextlib import closing

import pytest
from sqlalchemy import create_engine, inspect, make_url

from codeoptix_core.store import StoreError, open_store, submissions, summaries
from codeoptix_core.store.summaries import SubmissionFilter
from tests.store.builders import save
from tests.store.conftest import POSTGRES_VARIABLE


@pytest.fixture(params=["database_url", "postgres_url"], ids=["sqlite", "postgresql"])
def shared(request):
    url = request.getfixturevalue(request.param)
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        yield url, connection
    engine.dispose()


@pytest.mark.parametrize("theirs", ["0001", "ae1027a6acf"])
def test_another_programs_version_is_not_taken_for_ours(shared, theirs):
    url, connection = shared
    connection.exec_driver_sql(f"CREATE TABLE alembic_version AS SELECT '{theirs}' AS version_num")
    with closing(open_store(url)) as store:
        assert summaries.get(store, save(store)).name == "bot"
    assert connection.exec_driver_sql("SELECT * FROM alembic_version").all() == [(theirs,)]


def test_a_database_with_tables_of_our_names_is_left_alone(shared):
    url, connection = shared
    connection.exec_driver_sql("CREATE TABLE jobs (title TEXT)")
    with pytest.raises(StoreError, match=r"left alone.*: jobs\."):
        open_store(url)
    assert inspect(connection).get_table_names() == ["jobs"]


def test_another_programs_file_keeps_every_byte(tmp_path):
    path = tmp_path / "theirs.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE settings (name TEXT)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="left alone"):
        open_store(f"sqlite:///{path}")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.fixture
def encoded(request, postgres_url):
    import psycopg

    server, name = os.environ[POSTGRES_VARIABLE], f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        options = f"ENCODING '{request.param}' LOCALE 'C' TEMPLATE template0"
        connection.execute(f"CREATE DATABASE {name} {options}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.mark.parametrize("encoded", ["SQL_ASCII"], indirect=True)
def test_a_database_with_no_encoding_holds_any_text(encoded):
    with closing(open_store(encoded)) as store:
        saved = save(store, "ÉCOLE", code="鍵 = '•••\0'")
        assert submissions.load_file(store, saved, "app.py").text == "鍵 = '•••\0'"
        assert summaries.all_ids(store, SubmissionFilter(search="école")) == [saved]


@pytest.mark.parametrize("encoded", ["LATIN1"], indirect=True)
def test_a_database_that_cannot_hold_all_text_is_refused_at_the_start(encoded):
    with pytest.raises(StoreError, match=r"encoding LATIN1.*createdb"):
        open_store(encoded)
