"""Every test here that takes `store` runs on SQLite and, if one is named, on PostgreSQL."""

import os
import sqlite3
import uuid
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import MetaData, create_engine, make_url, text

from codeoptix_core.store import open_store, upgrading

POSTGRES_VARIABLE = "CODEOPTIX_TEST_POSTGRES_URL"


@pytest.fixture
def postgres_url():
    """An empty schema of its own on the test server."""
    server = os.environ.get(POSTGRES_VARIABLE)
    if not server:
        pytest.skip(f"{POSTGRES_VARIABLE} names no PostgreSQL server.")
    psycopg = pytest.importorskip("psycopg", reason="Needs the 'postgres' extra.")
    schema = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        url = make_url(server).update_query_dict({"options": f"-csearch_path={schema}"})
        yield url.render_as_string(hide_password=False)
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["database_url", "postgres_url"], ids=["sqlite", "postgresql"])
def store(request, monkeypatch):
    monkeypatch.setenv("CODEOPTIX_DATABASE_URL", request.getfixturevalue(request.param))
    opened = open_store()
    yield opened
    opened.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def restore(request, tmp_path):
    """Give a function that opens a store made from an SQLite dump in any format."""

    def restored(dump):
        url = f"sqlite:///{tmp_path / 'old.db'}"
        with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
            connection.executescript(dump)
        if request.param == "postgresql":
            source, url = url, request.getfixturevalue("postgres_url")
            _copy(create_engine(source), create_engine(url.replace(":", "+psycopg:", 1)))
        store = open_store(url)
        request.addfinalizer(store.close)
        return store

    return restored


def _copy(source, target):
    with source.connect() as old, target.begin() as new:
        name = upgrading.version_table(old)
        config = upgrading._config()
        config.attributes.update(connection=new, version_table=name)
        command.upgrade(config, upgrading.stored_version(old))
        old_tables, new_tables = MetaData(), MetaData()
        old_tables.reflect(old)
        new_tables.reflect(new)
        for table in old_tables.sorted_tables:
            if table.name != name and (rows := old.execute(table.select()).mappings().all()):
                new.execute(new_tables.tables[table.name].insert(), rows)
                if "id" in table.c:
                    sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
                    new.execute(text(f"SELECT setval({sequence}, max(id)) FROM {table.name}"))
    source.dispose()
    target.dispose()
