"""Finding, opening and migrating the database."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, exc, make_url

from codeoptix_core.store import upgrading
from codeoptix_core.store.backends import Backend, PostgreSQL, SQLite
from codeoptix_core.store.errors import DiskFull, StoreError

URL_VARIABLE = "CODEOPTIX_DATABASE_URL"
# Alembic keeps its state in globals, and each browser tab has a thread.
_opening = threading.Lock()


class Store:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.backend: Backend = SQLite(url) if _is_sqlite(url) else PostgreSQL(url)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._transaction(self.backend.begin_reading, "read", 0) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Everything written in the block is stored, or none of it."""
        with self._transaction(self.backend.begin_writing, "written", 0.1) as connection:
            yield connection
            self.backend.before_commit(connection)

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str, verb: str, wait_seconds: float) -> Iterator[Connection]:
        failure = f"The store {self.url.database} could not be {verb}"
        try:
            with self.backend.engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0].rstrip(".")
            kind = DiskFull if self.backend.is_full(error.orig) else StoreError
            raise kind(f"{failure}: {cause}.") from error
        except exc.TimeoutError as error:
            raise StoreError(f"{failure}: all its connections are busy.") from error
        finally:
            self.backend.settle(wait_seconds)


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
    try:
        try:
            _make_ready(store)
        except DiskFull:  # Even reading takes a little room, and deleting must stay possible.
            with store.backend.spare_room():
                _make_ready(store)
    except StoreError:
        store.close()
        raise
    return store


def _make_ready(store: Store) -> None:
    with store.reading() as connection:
        version = upgrading.stored_version(connection)
        if version is None:
            store.backend.check_new(connection)
    if version != upgrading.newest_version():
        with store.writing() as connection:
            upgrading.upgrade(connection)
        store.backend.rewrite()
    store.backend.prepare()


def _parse(text: str) -> URL:
    # The text may hold a password, so the message does not repeat it.
    unusable = StoreError(
        f"{URL_VARIABLE} must look like sqlite:///path/to/store.db or postgresql://user@host/name."
    )
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise unusable from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if not _is_sqlite(url) or not url.database or url.database == ":memory:":
        raise unusable
    return url.set(database=str(Path(url.database).expanduser().absolute()))


def _is_sqlite(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"
