"""Every test here that takes `store` runs on SQLite and, if one is named, on PostgreSQL."""

import os
import uuid

import pytest
from sqlalchemy import make_url

from codeoptix_core.store import open_store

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
