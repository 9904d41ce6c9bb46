"""What differs between SQLite and PostgreSQL."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError

from codeoptix_core.store.errors import DiskFull, StoreError

_LOCK_TIMEOUT_SECONDS = 60
_CONNECT_TIMEOUT_SECONDS = 10
_SPARE_BYTES = 1024 * 1024
_TABLES_OF_UPLOADS = (
    *("originals", "original_texts", "job_work"),
    *("masked_texts", "submissions", "files", "findings"),
)


class Backend:
    """Writers take turns, so what one has read stays true until it commits.

    Readers see a snapshot.
    """

    engine: Engine
    begin_reading: str
    begin_writing: str

    def check_new(self, connection: Connection) -> None:
        """Refuse a database in which a store cannot be made."""

    def prepare(self) -> None:
        """Set up a database that is known to be ours."""

    def before_commit(self, connection: Connection) -> None:
        """Refuse a write that could not be finished."""

    def settle(self, wait_seconds: float) -> None:
        """Finish what was committed, unless others keep the database busy for this long."""

    def purge(self) -> None:
        """Remove what is left of deleted rows."""

    def rewrite(self) -> None:
        """Remove what is left of the rows that an upgrade replaced."""

    @contextmanager
    def spare_room(self) -> Iterator[None]:
        """Lend the block any room on the disk that was set aside."""
        yield

    def is_full(self, error: BaseException | None) -> bool:
        raise NotImplementedError


class SQLite(Backend):
    begin_reading = "BEGIN"
    begin_writing = "BEGIN IMMEDIATE"

    def __init__(self, url: URL) -> None:
        self._path = path = Path(str(url.database))
        self._spare = Path(f"{path}-spare")
        try:
            # SQLite gives its journal files the mode of the database.
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():  # Closing a file would drop this process's locks on it.
                path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(f"The store {path} could not be opened: {error.strerror}.") from error
        self._log = Path(f"{path.resolve()}-wal")
        self.engine = create_engine(
            url,
            hide_parameters=True,  # They hold uploaded text, which no traceback may show.
            connect_args={"timeout": _LOCK_TIMEOUT_SECONDS, "isolation_level": None},
        )
        event.listen(self.engine, "connect", _configure_sqlite)

    def prepare(self) -> None:
        # If another process is in the way, it is doing the same.
        with suppress(sqlite3.OperationalError), self._connection() as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        self._set_room_aside()

    def before_commit(self, connection: Connection) -> None:
        # New pages go to the log and then to the file. A log that is stuck would block deleting.
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        growth = connection.exec_driver_sql(size).scalar_one() - self._path.stat().st_size
        if growth > 0 and shutil.disk_usage(self._path).free < 2 * growth:
            raise DiskFull(f"The store {self._path} could not be written: the disk is full.")

    def settle(self, wait_seconds: float) -> None:
        """Move the log into the file. Whoever is in the way does so when they finish."""
        with suppress(OSError, sqlite3.Error):
            if self._log.stat().st_size:
                with self._connection(wait_seconds) as connection:
                    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def purge(self) -> None:
        self.settle(wait_seconds=10)

    def rewrite(self) -> None:
        # Without room for this the file only stays larger, as freed pages are always zeroed.
        with suppress(sqlite3.OperationalError), self._connection() as connection:
            connection.execute("PRAGMA auto_vacuum=FULL")  # From now on, deleting shrinks the file.
            connection.execute("VACUUM")
        self.purge()

    @contextmanager
    def spare_room(self) -> Iterator[None]:
        with suppress(OSError):
            self._spare.unlink()
        self.purge()
        try:
            yield
        finally:
            self._set_room_aside()

    def is_full(self, error: BaseException | None) -> bool:
        names = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
        return getattr(error, "sqlite_errorname", None) in names

    def _set_room_aside(self) -> None:
        with suppress(OSError):
            self._spare.touch(mode=0o600)
            room = min(_SPARE_BYTES, shutil.disk_usage(self._path).free // 2)
            if (missing := room - self._spare.stat().st_size) > 0:
                with self._spare.open("ab") as file:
                    file.write(bytes(missing))

    def _connection(self, timeout: float = _LOCK_TIMEOUT_SECONDS) -> closing[sqlite3.Connection]:
        connection = sqlite3.connect(self._path, timeout=timeout, isolation_level=None)
        connection.execute("PRAGMA secure_delete=ON")
        return closing(connection)


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


class PostgreSQL(Backend):
    begin_reading = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
    begin_writing = "SELECT pg_advisory_xact_lock(51966)"

    def __init__(self, url: URL) -> None:
        timeout = url.query.get("connect_timeout", _CONNECT_TIMEOUT_SECONDS)
        # An SQL_ASCII database gives back the bytes that it was given, so UTF-8 works there too.
        options = {"client_encoding": "utf8", "connect_timeout": timeout}
        try:
            self.engine = create_engine(
                url, hide_parameters=True, pool_pre_ping=True, connect_args=options
            )
        except ImportError as error:
            raise StoreError(
                "PostgreSQL needs the 'postgres' extra of codeoptix-review."
            ) from error

    def check_new(self, connection: Connection) -> None:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(
                f"The database {self.engine.url.database} has the encoding {encoding}, which "
                "cannot hold all text. Make one with: createdb -E UTF8 -l C -T template0 NAME"
            )

    def purge(self) -> None:
        self._vacuum("SKIP_LOCKED")

    def rewrite(self) -> None:
        self._vacuum("FULL, ANALYZE")  # The planner's statistics hold samples of the rows.

    def is_full(self, error: BaseException | None) -> bool:
        return getattr(error, "sqlstate", None) == "53100"

    def _vacuum(self, options: str) -> None:
        for table in _TABLES_OF_UPLOADS:
            # If this fails, as for want of room, autovacuum frees the rows later.
            with suppress(DBAPIError), self.engine.connect() as connection:
                connection.execution_options(isolation_level="AUTOCOMMIT")
                connection.exec_driver_sql(f"VACUUM ({options}) {table}")
