"""An SQLite file of encrypted entries. Whatever goes wrong with it is only a miss."""

import io
import os
import pickle
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from enum import Enum
from hashlib import sha256
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from codeoptix_core.model.limits import MEGABYTE, Limit

CACHE_VARIABLE = "CODEOPTIX_CACHE_DIR"
_NONCE_BYTES = 12
_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS entries (name BLOB PRIMARY KEY, written REAL, value BLOB);
"""
# An entry that is dropped while still in use is only worked out and written again.
_DROP_OLDER_HALF = """
DELETE FROM entries WHERE rowid IN
    (SELECT rowid FROM entries ORDER BY written LIMIT (SELECT count(*) / 2 + 1 FROM entries))
"""
_CONTAINERS = {
    "builtins": {"set", "frozenset", "list", "dict", "tuple", "int", "range", "complex"},
    "collections": {"Counter", "defaultdict"},
}


def cache_folder() -> Path:
    """The cache has a folder of its own, since the one that is named may be open to others."""
    if not (named := os.environ.get(CACHE_VARIABLE)):
        import platformdirs

        named = platformdirs.user_cache_dir("codeoptix-review", appauthor=False)
    return Path(os.path.expanduser(named), "scans")


def is_cache_outside(paths: Iterable[Path]) -> bool:
    """A cache inside the work under review may have been written by its author."""
    places = {os.path.abspath(cache_folder()), os.path.realpath(cache_folder())}
    roots = {spelt(path) for path in paths for spelt in (os.path.abspath, os.path.realpath)}
    return not any(Path(place).is_relative_to(root) for place in places for root in roots)


class Storage:
    """A key is a digest of an entry's inputs. It encrypts the entry, and is not itself stored.

    So only one who already has the files can read what was found in them.
    """

    def __init__(self) -> None:
        self._path = cache_folder() / "entries.db"
        self._most_bytes = Limit.CACHE_MB.maximum * MEGABYTE
        self._database: sqlite3.Connection | None = None

    def open(self) -> bool:
        """Return whether the cache can be used."""
        for _ in range(2):  # The first try deletes a damaged file.
            with self._tolerating_faults():
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                if not _is_private(self._path.parent):
                    return False
                self._path.touch(0o600)
                self._database = sqlite3.connect(self._path, timeout=2)
                self._database.executescript(_SCHEMA)
                return True
        return False

    def get(self, key: bytes) -> Any:
        row = None
        with self._tolerating_faults():
            if self._database:
                query = "SELECT value FROM entries WHERE name = ?"
                row = self._database.execute(query, (_name(key),)).fetchone()
        with suppress(Exception):  # Whatever is wrong with the entry, it is a miss.
            nonce, sealed = row[0][:_NONCE_BYTES], row[0][_NONCE_BYTES:]  # type: ignore[index]
            return _DataUnpickler(io.BytesIO(AESGCM(key).decrypt(nonce, sealed, None))).load()
        return None

    def put(self, pickles: Mapping[bytes, bytes]) -> None:
        if not (database := self._database):
            return
        rows = ((_name(key), time.time(), _sealed(key, data)) for key, data in pickles.items())
        with self._tolerating_faults(), database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            while _bytes_used(database) > self._most_bytes:
                database.execute(_DROP_OLDER_HALF)

    def __del__(self) -> None:
        with suppress(sqlite3.Error, AttributeError):
            self._database.close()  # type: ignore[union-attr]

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, UnicodeError) as fault:
            if self._database:
                self._database.close()
            self._database = None
            # Another process only holds it for now. Anything else is cured by starting again.
            if getattr(fault, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                with suppress(OSError):
                    self._path.unlink()


def _is_private(folder: Path) -> bool:
    if not hasattr(os, "getuid"):  # On Windows the folder's access list does this.
        return True
    status = folder.lstat()
    return status.st_uid == os.getuid() and not status.st_mode & 0o077


def _name(key: bytes) -> bytes:
    return sha256(key).digest()[:16]


def _sealed(key: bytes, data: bytes) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, data, None)


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


class _DataUnpickler(pickle.Unpickler):
    """Builds only containers and this package's data, so that no entry can run a program."""

    def find_class(self, module: str, name: str) -> Any:
        if name in _CONTAINERS.get(module, ()):
            return super().find_class(module, name)
        if module.startswith("codeoptix_core.") and "__main__" not in module:
            found = super().find_class(module, name)
            is_own = isinstance(found, type) and found.__module__ == module
            if is_own and (is_dataclass(found) or issubclass(found, Enum | tuple)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data.")
