"""Finding, opening and migrating the database."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from codeoptix_core.store.errors import StoreError

URL_VARIABLE = "CODEOPTIX_DATABASE_URL"
_LOCK_TIMEOUT_SECONDS = 60
# Writers take turns, so what one has read stays true until it commits. Readers see a snapshot.
_BEGIN_WRITING = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "SELECT pg_advisory_xact_lock(51966)"}
_BEGIN_READING = {
    "sqlite": "BEGIN",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}
# Alembic keeps its state in globals, and each browser tab has a thread.
_opening = threading.Lock()


class Store:
    def __init__(self, url: URL) -> None:
        self.url = url
        self._engine = _sqlite_engine(url) if _is_sqlite(url) else _postgresql_engine(url)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._transaction(_BEGIN_READING, "read") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Everything written in the block is stored, or none of it."""
        with self._transaction(_BEGIN_WRITING, "written") as connection:
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: dict[str, str], verb: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin[connection.dialect.name])
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            place = self.url.database
            raise StoreError(f"The store {place} could not be {verb}: {cause}.") from error


def open_store(url: str | None = None) -> Store:
    """Open the store that the environment names, or the user's own. Later calls are free."""
    with _opening:
        return _open(url or os.environ.get(URL_VARIABLE) or _default_url())


def _default_url() -> str:
    path = user_data_path("codeoptix-review", appauthor=False) / "store.db"
    return URL.create("sqlite", database=str(path)).render_as_string()


@cache
def _open(url: str) -> Store:
    store = Store(_parse(url))
    config = Config()
    config.set_main_option("script_location", "codeoptix_core.store:migrations")
    with store.writing() as connection:
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise StoreError(
                f"The store {store.url.database} was written by a newer version of "
                "CodeOptiX Review; upgrade to open it."
            ) from error
    return store


def _parse(text: str) -> URL:
    # The text may hold a password, so the message does not repeat it.
    unusable = StoreError(
        f"{URL_VARIABLE} must look like sqlite:///path/to/store.db or postgresql://user@host/name."
    )
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise unusable from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if not _is_sqlite(url) or not url.database or url.database == ":memory:":
        raise unusable
    return url.set(database=str(Path(url.database).expanduser().absolute()))


def _is_sqlite(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"


def _postgresql_engine(url: URL) -> Engine:
    try:
        return create_engine(url, hide_parameters=True, pool_pre_ping=True)
    except ImportError as error:
        raise StoreError("PostgreSQL needs the 'postgres' extra of codeoptix-review.") from error


def _sqlite_engine(url: URL) -> Engine:
    path = Path(str(url.database))
    try:
        # SQLite gives its journal files the mode of the database.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError as error:
        raise StoreError(f"The store {path} could not be opened: {error.strerror}.") from error
    engine = create_engine(
        url,
        hide_parameters=True,  # They hold uploaded text, which no traceback may show.
        connect_args={"timeout": _LOCK_TIMEOUT_SECONDS, "isolation_level": None},
    )
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
